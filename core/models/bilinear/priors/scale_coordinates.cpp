#include "core/models/bilinear/priors/scale_coordinates.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/models/bilinear/priors/scale_coordinates.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

using ScaleForm = bilinear::SeparableCoordinates::Form;
using bilinear::ScaleLink;

/// d = width · sinh u. A large group's d is known to within a small fraction of itself, so its link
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

/// Leaves u in `d`, and w in `out`.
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

void pull_back_logarithmic(const ScaleForm& form, const float* u, const float* d, const float* by_d,
                           float* out, Lanes* energy) {
  const std::span<const float> stretch = form.stretch;
  const std::span<const float> precisions = form.precisions;
  const Floats linear = splat(form.linear);
  const Floats square = splat(form.square);
  const Floats pull = splat(form.pull);
  for (std::size_t i = 0; i < stretch.size() * kLanes; i += kWidth) {
    const Floats scale = load(d + i);
    const Floats gaussian = splat(precisions[i / kLanes]) * load(u + i);
    const Floats by_u = (load(by_d + i) + linear + square * scale) * scale - pull + gaussian;
    store(splat(stretch[i / kLanes]) * by_u, out + i);
    if (!energy) continue;
    const Floats squares = gaussian * load(u + i) + square * scale * scale;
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

SeparableCoordinates::SeparableCoordinates(ScaleEnergy energy, float prior_precision,
                                           std::vector<float> information)
    : form_{std::move(energy), std::move(information)} {
  form_.precisions.resize(form_.information.size());
  for (const float added : form_.information) {
    form_.stretch.push_back(1 / std::sqrt(prior_precision + added));
  }
}

SeparableCoordinates::SeparableCoordinates(ScaleEnergy energy, int size)
    : SeparableCoordinates(std::move(energy), 1, std::vector<float>(size)) {}

void SeparableCoordinates::expand(const float* w, float* u, float* d,
                                  Precision /*precision*/) const {
  HWY_DYNAMIC_DISPATCH(link_scales)(form_, w, u, d);
}

void SeparableCoordinates::compress(float* d, float* w) const {
  HWY_DYNAMIC_DISPATCH(unlink_scales)(form_, d, w);
}

void SeparableCoordinates::pull_back(const ScaleValues& at, float* by_d, float* by_w,
                                     Lanes* energy) const {
  const auto kernel = form_.link == ScaleLink::exponential
                          ? HWY_DYNAMIC_DISPATCH(pull_back_logarithmic)
                          : HWY_DYNAMIC_DISPATCH(pull_back_power);
  kernel(form_, at.u, at.d, by_d, by_w, energy);
}

std::optional<double> SeparableCoordinates::log_normaliser() const {
  if (form_.link != ScaleLink::exponential) return std::nullopt;
  const double pull = form_.pull;
  double total = 0;
  for (std::size_t k = 0; k < form_.stretch.size(); ++k) {
    if (form_.linear > 0) {
      total += std::lgamma(pull) - pull * std::log(form_.linear);
    } else if (form_.square > 0) {
      total += std::lgamma(pull / 2) + pull / 2 * std::log(2 / form_.square) - std::numbers::ln2;
    } else {
      total += std::log(2 * std::numbers::pi / form_.precisions[k]) / 2;
    }
    total -= std::log(form_.stretch[k]);
  }
  return total;
}

std::vector<float> SeparableCoordinates::widths(float beta) const {
  std::vector<float> result = form_.information;
  for (std::size_t k = 0; k < result.size(); ++k) {
    result[k] = 1 / std::sqrt(1 - (1 - beta) * result[k] * form_.stretch[k] * form_.stretch[k]);
  }
  return result;
}

ScaleKink SeparableCoordinates::kink() const {
  if (form_.power != 1 || form_.link == ScaleLink::sinh) return ScaleKink::none;
  return form_.link == ScaleLink::folded ? ScaleKink::at_boundary : ScaleKink::at_zero;
}

}  // namespace patchscope::bilinear
#endif
