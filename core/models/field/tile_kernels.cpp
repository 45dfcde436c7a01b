#include "core/models/field/tile_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/models/field/tile_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

void gather_kernel(const float* image, std::span<const field::Tap> taps,
                   std::span<const field::Segment> segments, float* windows) {
  // What a copy writes past its segment is overwritten by the next segment or the next tap.
  for (const auto [row, offset] : taps) {
    for (const auto [pixel, lane, count] : segments) {
      const float* from = image + pixel + offset;
      float* to = windows + row * kLanes + lane;
      for (int i = 0; i < count; i += kWidth) store(load(from + i), to + i);
    }
  }
}

void scatter_kernel(const float* windows, std::span<const field::Tap> taps,
                    std::span<const field::Segment> segments, float* image) {
  for (const auto [pixel, lane, count] : segments) {
    for (int i = 0; i < count; i += kWidth) {
      const auto inside = hn::FirstN(kFloats, std::min(count - i, kWidth));
      for (const auto [row, offset] : taps) {
        float* to = image + pixel + offset + i;
        store(load(to) + hn::IfThenElseZero(inside, load(windows + row * kLanes + lane + i)), to);
      }
    }
  }
}

void mean_units_kernel(const field::Parameters& parameters, float* responses,
                       float* probabilities) {
  for (int unit = 0, units = parameters.mean_units(); unit < units; ++unit) {
    const Floats bias = splat(parameters.mean_bias[unit]);
    const Floats slope = splat(parameters.slope[unit]);
    const Floats curvature = splat(parameters.curvature[unit]);
#pragma GCC unroll 4
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      const int i = unit * kLanes + lane;
      const Floats response = load(responses + i);
      const Floats on = sigmoid(response + bias);
      store(on, probabilities + i);
      store(on - hn::MulAdd(curvature, response, slope), responses + i);
    }
  }
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {

HWY_EXPORT(gather_kernel);
HWY_EXPORT(scatter_kernel);
HWY_EXPORT(mean_units_kernel);

void field::gather_windows(const float* image, std::span<const Tap> taps,
                           std::span<const Segment> segments, Tile& windows) {
  HWY_DYNAMIC_DISPATCH(gather_kernel)(image, taps, segments, windows.data());
}

void field::scatter_windows(const Tile& windows, std::span<const Tap> taps,
                            std::span<const Segment> segments, float* image) {
  HWY_DYNAMIC_DISPATCH(scatter_kernel)(windows.data(), taps, segments, image);
}

void field::activate_mean_units(const Parameters& parameters, Tile& responses,
                                Tile& probabilities) {
  HWY_DYNAMIC_DISPATCH(mean_units_kernel)(parameters, responses.data(), probabilities.data());
}

}  // namespace patchscope
#endif
