#pragma once

#include <string>
#include <vector>

#include "core/base/settings.h"
#include "core/models/description.h"
#include "core/numeric/random.h"

namespace patchscope::bilinear {

/// `rayleigh` is not offered to users: it makes c · d Laplace, which is the linear model.
enum class PriorFamily { exponential, laplace, lognormal, correlated_lognormal, rayleigh };

/// The prior on d. With `shape` at 1, each family is the paper's.
///
///     exponential            d ~ Gamma(shape), with mean 1
///     laplace                p(d) ∝ exp(−|d / s|^shape), with variance 2
///     lognormal              log d ~ N(0, shape² I)
///     correlated_lognormal   log d ~ N(0, Ω Ωᵀ)
struct Prior {
  PriorFamily family = PriorFamily::correlated_lognormal;
  float shape = 1;
  Matrix omega;  ///< (K, K), for the correlated family.

  bool correlated() const { return family == PriorFamily::correlated_lognormal; }
  bool lognormal() const { return correlated() || family == PriorFamily::lognormal; }
  bool is_signed() const { return family == PriorFamily::laplace; }
};

/// The values of `model.prior`.
const std::vector<std::string>& prior_names();
const std::string& prior_name(PriorFamily family);
/// Throws InputError, which lists the names.
PriorFamily prior_family(const std::string& name);
/// What the run file calls the family's shape; the setting is "model." and this. Empty for none.
std::string shape_name(PriorFamily family);
/// "correlated log-normal"
std::string prior_title(const Prior& prior);

/// The s of the Laplace family.
float laplace_scale(float exponent);

/// (K, count) draws of d.
Matrix draw_scales(const Prior& prior, int size, int count, Random& random);

/// The density of one d, or of its logarithm for the log-normal families.
PriorCurve marginal_curve(const Prior& prior);

}  // namespace patchscope::bilinear
