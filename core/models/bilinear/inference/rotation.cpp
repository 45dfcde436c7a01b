#include "core/models/bilinear/inference/rotation.h"

#include "core/numeric/lane_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/models/bilinear/inference/rotation.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

using bilinear::Rotation;

HWY_INLINE Floats reciprocal_sqrt(Floats x) {
  const Floats rough = hn::ApproximateReciprocalSqrt(x);
  return rough * hn::NegMulAdd(splat(0.5F) * x * rough, rough, splat(1.5F));
}

void rotate_forward(Rotation& t, std::span<const float> noise, const float* zs) {
  for (std::size_t i = 0; i < noise.size() * kLanes; i += kWidth) {
    const Floats s = splat(noise[i / kLanes]);
    const Floats g = load(t.g.data() + i);
    const Floats z = load(zs + i);
    const Floats r = reciprocal_sqrt(g * g + s * s);
    const Floats y = r * load(t.a0.data() + i);
    store(r, t.r.data() + i);
    store(r * (y * g + z * s), t.f.data() + i);
    store(r * (z * g - y * s), t.e.data() + i);
  }
}

void rotate_backward(Rotation& t, std::span<const float> noise, float beta, float* by_z) {
  for (std::size_t i = 0; i < noise.size() * kLanes; i += kWidth) {
    const Floats r = load(t.r.data() + i);
    const Floats cos = r * load(t.g.data() + i);
    const Floats sin = r * splat(noise[i / kLanes]);
    const Floats y = r * load(t.a0.data() + i);
    const Floats by_f = load(t.by_f.data() + i);
    const Floats by_e = load(t.by_e.data() + i);
    const Floats by_y = by_f * cos - by_e * sin;
    const Floats by_angle = by_f * load(t.e.data() + i) - by_e * load(t.f.data() + i);
    const Floats weight = splat(beta) * r;
    store(splat(beta) * (by_f * sin + by_e * cos), by_z + i);
    store(weight * (cos * (splat(1) - y * by_y) - sin * by_angle), t.by_g.data() + i);
    store(weight * by_y, t.by_a0.data() + i);
  }
}

void subtract_logarithms(const Tile& r, float weight, Lanes& energy) {
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    LogSum sum;
    for (int m = 0; m < r.rows(); ++m) sum.add(load(lanes(r, m) + lane));
    store(hn::NegMulAdd(splat(weight), sum.total(), load(&energy[lane])), &energy[lane]);
  }
}

double summarise_rotation(const Rotation& t, std::span<const float> noise, Tile& a,
                          std::span<float> signal_fractions) {
  Floats by_log_noise = splat(0);
  for (std::size_t m = 0; m < noise.size(); ++m) {
    Floats fractions = splat(0);
    for (std::size_t i = m * kLanes; i < (m + 1) * kLanes; i += kWidth) {
      const Floats g = load(t.g.data() + i);
      const Floats f = load(t.f.data() + i);
      const Floats cos = load(t.r.data() + i) * g;
      store(g * f, a.data() + i);
      fractions = hn::MulAdd(cos, cos, fractions);
      // Scaling s, g and a₀ together changes only −log r, by the logarithm of the factor.
      by_log_noise = by_log_noise + splat(1) - g * load(t.by_g.data() + i) -
                     load(t.a0.data() + i) * load(t.by_a0.data() + i);
    }
    signal_fractions[m] = hn::GetLane(hn::SumOfLanes(kFloats, fractions));
  }
  return hn::GetLane(hn::SumOfLanes(kFloats, by_log_noise));
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {
HWY_EXPORT(rotate_forward);
HWY_EXPORT(rotate_backward);
HWY_EXPORT(subtract_logarithms);
HWY_EXPORT(summarise_rotation);
}  // namespace patchscope

namespace patchscope::bilinear {

Rotation::Rotation(int features) {
  a0 = g = r = f = e = by_f = by_e = by_g = by_a0 = make_tile(features);
}

void Rotation::forward(std::span<const float> noise, const float* z) {
  HWY_DYNAMIC_DISPATCH(rotate_forward)(*this, noise, z);
}

void Rotation::backward(std::span<const float> noise, float beta, float* by_z, Lanes* energy) {
  HWY_DYNAMIC_DISPATCH(rotate_backward)(*this, noise, beta, by_z);
  if (!energy) return;
  add_lane_dots(f.data(), by_f.data(), f.rows(), beta / 2, *energy);
  add_lane_dots(e.data(), by_e.data(), e.rows(), beta / 2, *energy);
  HWY_DYNAMIC_DISPATCH(subtract_logarithms)(r, beta, *energy);
}

double Rotation::summarise(std::span<const float> noise, Tile& a,
                           std::span<float> signal_fractions) const {
  return HWY_DYNAMIC_DISPATCH(summarise_rotation)(*this, noise, a, signal_fractions);
}

}  // namespace patchscope::bilinear
#endif
