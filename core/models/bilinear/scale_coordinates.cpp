#include "core/models/bilinear/scale_coordinates.h"

#include <algorithm>
#include <cmath>
#include <tuple>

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

/// d = width · sinh u. A large group's d is known to within a small share of itself, so its link
/// stays logarithmic nearer to 0.
HWY_INLINE float sinh_width(const ScaleForm& form, std::size_t i) {
  return 0.2F / std::max(1.F, form.information[i / kLanes]);
}

void link_scales(const ScaleForm& form, const float* from, float* u, float* d) {
  const ScaleLink link = form.link;
  const std::span<const float> stretch = form.stretch;
  for (std::size_t i = 0; i < stretch.size() * kLanes; i += kWidth) {
    Floats value = splat(stretch[i / kLanes]) * load(from + i);
    store(value, u + i);
    if (link == ScaleLink::exponential) value = exp(value);
    if (link == ScaleLink::sinh) {
      value = splat(sinh_width(form, i) / 2) * (exp(value) - exp(hn::Neg(value)));
    }
    if (link == ScaleLink::folded) value = hn::Abs(value);
    store(value, d + i);
  }
}

/// Leaves u in `d`, and u divided by B's diagonal in `out`.
void unlink_scales(const ScaleForm& form, float* d, float* out) {
  for (std::size_t i = 0; i < form.stretch.size() * kLanes; i += kWidth) {
    Floats value = load(d + i);
    if (form.link == ScaleLink::exponential) value = log(hn::Max(hn::Abs(value), splat(1e-30F)));
    if (form.link == ScaleLink::sinh) {
      const Floats x = hn::Abs(value) * splat(1 / sinh_width(form, i));
      value = hn::CopySign(log(x + hn::Sqrt(x * x + splat(1))), value);
    }
    store(value, d + i);
    store(value * splat(1 / form.stretch[i / kLanes]), out + i);
  }
}

HWY_INLINE void add_to_lanes(Floats value, std::size_t i, Lanes& sum) {
  store(load(&sum[i % kLanes]) + value, &sum[i % kLanes]);
}

void pull_back_logarithmic(const ScaleForm& form, const float* w, const float* u, const float* d,
                           const float* by_d, float* out, Lanes* energy) {
  const std::span<const float> stretch = form.stretch;
  const Floats gaussian = splat(form.gaussian);
  const Floats linear = splat(form.linear);
  const Floats square = splat(form.square);
  const Floats pull = splat(form.pull);
  for (std::size_t i = 0; i < stretch.size() * kLanes; i += kWidth) {
    const Floats scale = load(d + i);
    const Floats excess = gaussian * splat(form.information[i / kLanes]) * load(u + i);
    const Floats by_u = (load(by_d + i) + linear + square * scale) * scale - pull - excess;
    store(splat(stretch[i / kLanes]) * by_u, out + i);
    if (!energy) continue;
    const Floats squares =
        gaussian * load(w + i) * load(w + i) - excess * load(u + i) + square * scale * scale;
    add_to_lanes(splat(0.5F) * squares + linear * scale - pull * load(u + i), i, *energy);
  }
}

void pull_back_power(const ScaleForm& form, const float* u, const float* d, const float* by_d,
                     float* out, Lanes* energy) {
  const ScaleLink link = form.link;
  const float power = form.power;
  const Floats rate = splat(1 / form.width);
  const std::span<const float> stretch = form.stretch;
  // A power below 1 has an infinite slope at 0. Only the gradient is softened, so a Metropolis
  // test still keeps the samples exact.
  const Floats softening = splat(power < 1 ? 2.5e-3F : 1e-30F);
  for (std::size_t i = 0; i < stretch.size() * kLanes; i += kWidth) {
    const Floats x = load(d + i);
    Floats value = hn::Abs(x) * rate;
    Floats slope = load(by_d + i);
    if (power == 1) {
      slope = slope + hn::IfThenZeroElse(x == splat(0), hn::CopySign(rate, x));
    } else {
      value = exp(splat(power) * log(value + splat(1e-30F)));
      slope = slope + splat(power) * value * x / hn::MulAdd(x, x, softening);
    }
    if (link == ScaleLink::folded)
      slope = hn::IfThenElse(load(u + i) < splat(0), hn::Neg(slope), slope);
    if (link == ScaleLink::sinh) {
      const Floats width = splat(sinh_width(form, i));
      const Floats jacobian = hn::Sqrt(hn::MulAdd(x, x, width * width));
      slope = slope * jacobian - x / jacobian;
      if (energy) value = value - log(jacobian);
    }
    store(splat(stretch[i / kLanes]) * slope, out + i);
    if (energy) add_to_lanes(value, i, *energy);
  }
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {
HWY_EXPORT(link_scales);
HWY_EXPORT(unlink_scales);
HWY_EXPORT(pull_back_logarithmic);
HWY_EXPORT(pull_back_power);
}  // namespace patchscope

namespace patchscope::bilinear {
namespace {

/// With about the precision that the prior gives u.
std::pair<ScaleCoordinates::Form, float> form_of(const Prior& prior) {
  const float k = prior.shape;
  switch (prior.family) {
    case PriorFamily::exponential:
      return {{.linear = k, .pull = k}, k};
    case PriorFamily::laplace:
      return {{.link = ScaleCoordinates::Link::sinh, .width = laplace_scale(k), .power = k}, k * k};
    case PriorFamily::rayleigh:
      return {{.square = 1, .pull = 2}, 4};
    default:
      return {{.gaussian = 1}, 1 / (k * k)};
  }
}

}  // namespace

ScaleCoordinates::ScaleCoordinates(const Prior& prior, std::vector<float> information) {
  float own = 0;
  std::tie(form_, own) = form_of(prior);
  form_.information = std::move(information);
  for (const float added : form_.information) {
    form_.stretch.push_back(prior.correlated() ? 1 : 1 / std::sqrt(own + added));
  }
  if (!prior.correlated()) return;
  // With B Bᵀ = (Σ⁻¹ + diag κ)⁻¹, the prior's energy is ½‖w‖² − ½ Σ κ u².
  std::optional<Inverse> precision = invert_positive(product(prior.omega, transpose(prior.omega)));
  if (!precision) throw Diverged("Ω became singular.");
  for (int k = 0; k < prior.omega.rows(); ++k) precision->matrix(k, k) += form_.information[k];
  const std::optional<Inverse> factor = inverse_cholesky(precision->matrix);
  if (!factor) throw Diverged("Ω became singular.");
  stretch_ = factor->matrix.transposed();
  shrink_ = product(factor->matrix, precision->matrix);
}

ScaleCoordinates ScaleCoordinates::direct(const Prior& prior, int size) {
  const std::vector<float> ones(size, 1);
  ScaleCoordinates result(prior, ones);
  if (prior.is_signed()) {
    result.form_.link = Link::identity;
    result.form_.stretch = ones;
  } else if (prior.family == PriorFamily::exponential && prior.shape == 1) {
    result.form_ = {.link = Link::folded, .power = 1, .stretch = ones};
  }
  return result;
}

void ScaleCoordinates::expand(const float* w, float* u, float* d) const {
  if (!stretch_.empty()) multiply_tile(stretch_, w, u);
  HWY_DYNAMIC_DISPATCH(link_scales)(form_, stretch_.empty() ? w : u, u, d);
}

void ScaleCoordinates::compress(float* d, float* w) const {
  HWY_DYNAMIC_DISPATCH(unlink_scales)(form_, d, w);
  if (!shrink_.empty()) multiply_tile(shrink_, d, w);
}

void ScaleCoordinates::pull_back(const float* w, const float* u, const float* d, float* by_d,
                                 float* by_w, Lanes* energy) const {
  if (form_.link != Link::exponential) {
    return HWY_DYNAMIC_DISPATCH(pull_back_power)(form_, u, d, by_d, by_w, energy);
  }
  float* out = stretch_.empty() ? by_w : by_d;
  HWY_DYNAMIC_DISPATCH(pull_back_logarithmic)(form_, w, u, d, by_d, out, energy);
  if (!stretch_.empty()) multiply_tile(transpose(stretch_), by_d, by_w);
  const std::size_t count = form_.stretch.size() * kLanes;
  if (form_.gaussian != 0) add_scaled({by_w, count}, {w, count});
}

}  // namespace patchscope::bilinear
#endif
