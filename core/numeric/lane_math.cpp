#include "core/numeric/lane_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/numeric/lane_math.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

void lane_dots_kernel(const float* a, const float* b, int count, float weight, Lanes& total) {
  for (int lane = 0; lane < kLanes; lane += 2 * kWidth) {
    Floats first = splat(0);
    Floats second = splat(0);
    for (int i = lane; i < count; i += kLanes) {
      first = hn::MulAdd(load(a + i), load(b + i), first);
      second = hn::MulAdd(load(a + i + kWidth), load(b + i + kWidth), second);
    }
    store(hn::MulAdd(splat(weight), first, load(&total[lane])), &total[lane]);
    store(hn::MulAdd(splat(weight), second, load(&total[lane + kWidth])), &total[lane + kWidth]);
  }
}

void lane_multiples_kernel(const float* a, const Lanes& factor, const float* b, std::size_t count,
                           float* out) {
  for (std::size_t i = 0; i < count; i += kWidth) {
    const Floats f = load(&factor[i % kLanes]);
    store(load(a + i) + hn::IfThenZeroElse(f == splat(0), f * load(b + i)), out + i);
  }
}

void scale_lanes_kernel(float* values, std::size_t count, const Lanes& factor) {
  for (std::size_t i = 0; i < count; i += kWidth) {
    store(load(values + i) * load(&factor[i % kLanes]), values + i);
  }
}

void element_products_kernel(const float* a, const float* b, std::size_t count, float* out) {
  for (std::size_t i = 0; i < count; i += kWidth) store(load(a + i) * load(b + i), out + i);
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {

HWY_EXPORT(lane_dots_kernel);
HWY_EXPORT(lane_multiples_kernel);
HWY_EXPORT(scale_lanes_kernel);
HWY_EXPORT(element_products_kernel);

void add_lane_dots(const float* a, const float* b, int coordinates, float weight, Lanes& sum) {
  HWY_DYNAMIC_DISPATCH(lane_dots_kernel)(a, b, coordinates * kLanes, weight, sum);
}

void add_lane_multiples(const float* a, const Lanes& factor, const float* b, int coordinates,
                        float* out) {
  HWY_DYNAMIC_DISPATCH(lane_multiples_kernel)(a, factor, b, coordinates * kLanes, out);
}

void scale_lanes(float* values, int coordinates, const Lanes& factor) {
  HWY_DYNAMIC_DISPATCH(scale_lanes_kernel)(values, coordinates * kLanes, factor);
}

void multiply_elements(const Tile& a, const Tile& b, Tile& out) {
  HWY_DYNAMIC_DISPATCH(element_products_kernel)(a.data(), b.data(), a.size(), out.data());
}

}  // namespace patchscope
#endif
