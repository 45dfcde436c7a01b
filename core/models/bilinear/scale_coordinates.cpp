#include "core/models/bilinear/scale_coordinates.h"

#include <cmath>

#include "core/base/error.h"
#include "core/numeric/linalg.h"
#include "core/numeric/vector_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/models/bilinear/scale_coordinates.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

using ScaleForm = bilinear::ScaleCoordinates::Form;
using ScaleLink = bilinear::ScaleCoordinates::Link;

void link_scales(ScaleForm form, int count, const float* from, float* u, float* d) {
  for (int i = 0; i < count; i += kWidth) {
    const Floats value = splat(form.stretch) * load(from + i);
    store(value, u + i);
    if (form.link == ScaleLink::exponential) {
      store(exp(value), d + i);
    } else {
      store(form.link == ScaleLink::folded ? hn::Abs(value) : value, d + i);
    }
  }
}

void take_logarithms(int count, float* d) {
  for (int i = 0; i < count; i += kWidth) {
    store(log(hn::Max(hn::Abs(load(d + i)), splat(1e-30F))), d + i);
  }
}

void pull_back_logarithmic(ScaleForm form, int count, const float* w, const float* u,
                           const float* d, const float* by_d, float* out, Lanes* energy) {
  for (int i = 0; i < count; i += kWidth) {
    const Floats scale = load(d + i);
    const Floats slope = load(by_d + i) + splat(form.linear) + splat(form.square) * scale;
    const Floats by_u = slope * scale - splat(form.pull) - splat(form.excess) * load(u + i);
    store(splat(form.stretch) * by_u, out + i);
  }
  if (!energy) return;
  for (int i = 0; i < count; i += kWidth) {
    const Floats value = splat(form.gaussian / 2) * load(w + i) * load(w + i) +
                         load(d + i) * polynomial(load(d + i), form.linear, form.square / 2) -
                         load(u + i) * polynomial(load(u + i), form.pull, form.excess / 2);
    float* sum = &(*energy)[i % kLanes];
    store(load(sum) + value, sum);
  }
}

void pull_back_power(ScaleForm form, int count, const float* u, const float* by_d, float* out,
                     Lanes* energy) {
  // A power below 1 has an infinite slope at 0. Only the gradient is softened, so a Metropolis
  // test still keeps the samples exact.
  const Floats softening = splat(form.power < 1 ? 2.5e-3F : 1e-30F);
  for (int i = 0; i < count; i += kWidth) {
    const Floats x = load(u + i);
    Floats value = hn::Abs(x) * splat(1 / form.width);
    if (form.power != 1) value = exp(splat(form.power) * log(value + splat(1e-30F)));
    Floats slope = load(by_d + i);
    if (form.link == ScaleLink::folded) slope = hn::IfThenElse(x < splat(0), hn::Neg(slope), slope);
    slope = slope + splat(form.power) * value * x / hn::MulAdd(x, x, softening);
    store(splat(form.stretch) * slope, out + i);
    if (energy) store(load(&(*energy)[i % kLanes]) + value, &(*energy)[i % kLanes]);
  }
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {
HWY_EXPORT(link_scales);
HWY_EXPORT(take_logarithms);
HWY_EXPORT(pull_back_logarithmic);
HWY_EXPORT(pull_back_power);
}  // namespace patchscope

namespace patchscope::bilinear {
namespace {

ScaleCoordinates::Form form_of(const Prior& prior, float information) {
  using Link = ScaleCoordinates::Link;
  const float k = prior.shape;
  const auto stretch = [&](float precision) { return 1 / std::sqrt(precision + information); };
  switch (prior.family) {
    case PriorFamily::exponential:
      if (information == 0 && k == 1) return {.link = Link::folded, .power = 1};
      return {.stretch = stretch(k), .linear = k, .pull = k};
    case PriorFamily::laplace:
      return {.link = Link::identity, .stretch = stretch(1), .width = laplace_scale(k), .power = k};
    case PriorFamily::rayleigh:
      return {.stretch = stretch(4), .square = 1, .pull = 2};
    case PriorFamily::lognormal:
      return {.stretch = stretch(1 / (k * k)), .gaussian = 1, .excess = information};
    case PriorFamily::correlated_lognormal:
      break;
  }
  return {.gaussian = 1, .excess = information};
}

}  // namespace

ScaleCoordinates::ScaleCoordinates(const Prior& prior, int size, float information)
    : size_(size), form_(form_of(prior, information)) {
  if (!prior.correlated()) return;
  // With B Bᵀ = (Σ⁻¹ + κI)⁻¹, the prior's energy is ½‖w‖² − ½κ‖u‖².
  std::optional<Inverse> precision = invert_positive(product(prior.omega, transpose(prior.omega)));
  if (!precision) throw Diverged("Ω became singular.");
  for (int k = 0; k < size; ++k) precision->matrix(k, k) += information;
  const std::optional<Inverse> factor = inverse_cholesky(precision->matrix);
  if (!factor) throw Diverged("Ω became singular.");
  stretch_ = factor->matrix.transposed();
  shrink_ = product(factor->matrix, precision->matrix);
}

void ScaleCoordinates::expand(const float* w, float* u, float* d) const {
  if (!stretch_.empty()) multiply_tile(stretch_, w, u);
  HWY_DYNAMIC_DISPATCH(link_scales)(form_, size_ * kLanes, stretch_.empty() ? w : u, u, d);
}

void ScaleCoordinates::compress(float* d, float* w) const {
  const std::size_t count = size_ * kLanes;
  if (form_.link == Link::exponential) HWY_DYNAMIC_DISPATCH(take_logarithms)(size_ * kLanes, d);
  if (!shrink_.empty()) return multiply_tile(shrink_, d, w);
  std::copy_n(d, count, w);
  scale({w, count}, 1 / form_.stretch);
}

void ScaleCoordinates::pull_back(const float* w, const float* u, const float* d, float* by_d,
                                 float* by_w, Lanes* energy) const {
  const int count = size_ * kLanes;
  if (form_.link != Link::exponential) {
    return HWY_DYNAMIC_DISPATCH(pull_back_power)(form_, count, u, by_d, by_w, energy);
  }
  float* out = stretch_.empty() ? by_w : by_d;
  HWY_DYNAMIC_DISPATCH(pull_back_logarithmic)(form_, count, w, u, d, by_d, out, energy);
  if (!stretch_.empty()) multiply_tile(transpose(stretch_), by_d, by_w);
  const std::size_t length = count;
  if (form_.gaussian != 0) add_scaled({by_w, length}, {w, length});
}

}  // namespace patchscope::bilinear
#endif
