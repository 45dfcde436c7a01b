#include "core/models/bilinear/priors/log_covariance.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/error.h"
#include "core/models/bilinear/priors/prior_parts.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/linalg.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

Inverse of_regular_omega(std::optional<Inverse> inverse) {
  if (!inverse) throw Diverged("Ω became singular.");
  return std::move(*inverse);
}

/// A factor of common · 11ᵀ + own · I.
Matrix shared_contrast(int size, double common, double own) {
  const double off = (std::sqrt(own + size * common) - std::sqrt(own)) / size;
  Matrix omega(size, size, static_cast<float>(off));
  for (int k = 0; k < size; ++k) omega(k, k) += std::sqrt(own);
  return omega;
}

LogCovariance with_held_spread(LogCovariance covariance) {
  const float spread = covariance.held_spread;
  if (spread == 0) return covariance;
  const int size = covariance.omega.rows();
  Matrix common(size, size);
  if (covariance.about_mean) multiply(Matrix(size, size, 1.F / size), covariance.omega, common);
  Matrix own = covariance.omega;
  add_scaled(own.values(), common.values(), -1);
  std::vector<float> factors = row_norms(own);
  // One factor for all rows keeps their mean at 0.
  if (covariance.about_mean) std::ranges::fill(factors, norm(own.values()) / std::sqrt(size));
  // Scaling rows that already have the spread would round them, and a resumed run would differ.
  const auto is_held = [&](float now) { return now == 0 || std::abs(now / spread - 1) < 1e-4F; };
  if (std::ranges::all_of(factors, is_held)) return covariance;
  for (float& factor : factors) factor = spread / factor;
  scale_rows(own, factors);
  add_scaled(own.values(), common.values());
  covariance.omega = std::move(own);
  return covariance;
}

/// In w, the energy ½ uᵀ(ΩΩᵀ)⁻¹u is ½‖w‖² − ½ Σ information · u². This is the second term.
ScaleEnergy less_information(std::vector<float> information) {
  scale(information, -1);
  return {.precisions = std::move(information)};
}

}  // namespace

std::vector<Setting> LogCovariance::settings() {
  const auto applies = [](const Settings& s) { return prior_has_setting(s, "train.freeze_omega"); };
  return {
      {.key = "model.hold_spread",
       .label = "Choose the spread",
       .initial = false,
       .help = "Holds the spread of log d, so that only its correlations are learned.",
       .section = Section::prior,
       .live = true,
       .applies = [](const Settings& s) { return prior_has_setting(s, "model.hold_spread"); }},
      spread_setting(),
      {.key = "train.freeze_omega",
       .label = "Freeze Ω",
       .initial = false,
       .help = "Keeps Ω, and any learned density of contrast, as it is while the rest learns.",
       .section = Section::learning,
       .live = true,
       .applies = applies},
      {.key = "train.omega_rate",
       .label = "Rate of Ω",
       .initial = 0.08,
       .low = 1e-4,
       .high = 0.3,
       .logarithmic = true,
       .help = "The fraction of ΩΩᵀ that one batch of the fast learner replaces.",
       .section = Section::learning,
       .live = true,
       .advanced = true,
       .applies = applies},
  };
}

LogCovariance LogCovariance::load(const Record& record, int size) {
  const Matrix& omega = record.matrix("Omega", size, size);
  if (!inverse_cholesky(product(omega, transpose(omega)))) {
    throw InputError("The model's Omega is singular, so log d has no density.");
  }
  return {omega};
}

LogCovariance LogCovariance::start(const Settings& settings, const PriorStart& start,
                                   bool about_mean) {
  constexpr double kOwnVariance = 0.2;
  const auto unless = [&](bool off, const char* key) {
    return off ? 0 : static_cast<float>(settings.number(key));
  };
  return with_held_spread(
      {.omega = start.learned.matrices.contains("Omega")
                    ? start.learned.matrix("Omega", start.size, start.size)
                    : shared_contrast(start.size, start.contrast_variance, kOwnVariance),
       .learning_rate = unless(settings.flag("train.freeze_omega"), "train.omega_rate"),
       .held_spread = unless(!settings.flag("model.hold_spread"), "model.spread"),
       .about_mean = about_mean});
}

LogCovariance LogCovariance::updated(const Matrix& u, float fraction) const {
  Matrix covariance(u.rows(), u.rows());
  multiply(u, transpose(u), covariance, 1.F / u.cols());
  // An offset of u that counted as variance would weaken the prior's pull against it, and grow.
  const Matrix mean(u.rows(), 1, row_means(u));
  multiply(mean, transpose(mean), covariance, -1, 1);
  // EM shrinks the least eigenvalues until float32 cannot follow them. A single batch, with no
  // running mean behind it, may be singular outright and needs more.
  const float jitter = fraction < 1 ? 1e-5F : 1e-4F;
  for (int k = 0; k < covariance.rows(); ++k) covariance(k, k) += jitter;
  multiply(omega, transpose(omega), covariance, 1 - fraction, fraction);
  const Matrix factor =
      product(covariance, transpose(of_regular_omega(inverse_cholesky(covariance)).matrix));
  return with_held_spread({factor, learning_rate, held_spread, about_mean});
}

CorrelatedCoordinates::CorrelatedCoordinates(const Matrix& omega,
                                             const std::vector<float>& information)
    : logarithms_(less_information(information), omega.rows()) {
  Inverse prior = of_regular_omega(invert_positive(product(omega, transpose(omega))));
  precision_ = std::move(prior.matrix);
  Matrix posterior = precision_;
  for (int k = 0; k < omega.rows(); ++k) posterior(k, k) += information[k];
  Inverse factor = of_regular_omega(inverse_cholesky(posterior));
  log_normaliser_ = (omega.rows() * std::log(2 * std::numbers::pi) + prior.log_determinant +
                     factor.log_determinant) /
                    2;
  transposed_ = TileWeights(std::move(factor.matrix));
  map_ = TileWeights(gradient_map().transposed());
  inverse_ = product(gradient_map(), posterior);
}

void CorrelatedCoordinates::expand(const float* w, float* u, float* d, Precision precision) const {
  map_.multiply(w, u, precision);
  logarithms_.expand(u, u, d, precision);
}

void CorrelatedCoordinates::compress(float* d, float* w) const {
  logarithms_.compress(d, w);
  multiply_tile(inverse_, d, w);
}

void CorrelatedCoordinates::pull_back(const ScaleValues& at, float* by_d, float* by_w,
                                      Lanes* energy) const {
  const int size = inverse_.rows();
  logarithms_.pull_back(at, by_d, by_d, energy);
  std::copy_n(at.w, size * kLanes, by_w);
  transposed_.multiply_add(by_d, by_w, precision_for(energy));
  if (energy) add_lane_dots(at.w, at.w, size, 0.5F, *energy);
}

}  // namespace patchscope::bilinear
