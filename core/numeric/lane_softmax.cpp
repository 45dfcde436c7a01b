#include "core/numeric/lane_softmax.h"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/numeric/lane_softmax.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

void lane_softmax_kernel(float* values, int rows, const float* slopes, const float* offsets,
                         Lanes& log_total) {
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    float* const column = values + lane;
    Floats peak = splat(std::numeric_limits<float>::lowest());
    for (int i = 0; i < rows; ++i) {
      const Floats logit =
          hn::MulAdd(splat(slopes[i]), load(column + i * kLanes), splat(offsets[i]));
      store(logit, column + i * kLanes);
      peak = hn::Max(peak, logit);
    }
    Floats total = splat(0);
    for (int i = 0; i < rows; ++i) {
      const Floats weight = exp(load(column + i * kLanes) - peak);
      store(weight, column + i * kLanes);
      total = total + weight;
    }
    const Floats inverse = splat(1) / total;
    for (int i = 0; i < rows; ++i) store(load(column + i * kLanes) * inverse, column + i * kLanes);
    store(peak + log(total), &log_total[lane]);
  }
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {

HWY_EXPORT(lane_softmax_kernel);

Lanes softmax_lanes(Tile& values, std::span<const float> slopes, std::span<const float> offsets) {
  Lanes log_total;
  const auto kernel = HWY_DYNAMIC_DISPATCH(lane_softmax_kernel);
  kernel(values.data(), values.rows(), slopes.data(), offsets.data(), log_total);
  return log_total;
}

Lanes softmax_lanes(Tile& values) {
  return softmax_lanes(values, std::vector<float>(values.rows(), 1),
                       std::vector<float>(values.rows(), 0));
}

}  // namespace patchscope
#endif
