#include "core/models/bilinear/learners/batch_update.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/models/bilinear/learners/ridge.h"
#include "core/numeric/linalg.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

using Batch = const PosteriorSamples&;

/// The rate of the ridge step, over that of Φ.
constexpr float kRidgeRate = 0.4F;
/// The rate of Φ is meant for this many features. A step of Adam moves every entry alike, so a
/// larger matrix needs a smaller rate.
constexpr int kUsualFeatures = 100;
/// The most that one step corrects of the gain's error. Particles lag by a pass over the data, so a
/// stronger pull would overshoot, and those of a signed prior lag more.
constexpr float kMostGainRate = 0.01F;
constexpr float kSignedGainFactor = 0.3F;

/// The mean of left · rightᵀ over the samples.
Matrix mean_outer(const Matrix& left, const Matrix& right) {
  Matrix mean(left.rows(), right.rows());
  multiply(left, transpose(right), mean, 1.F / left.cols());
  return mean;
}

/// The derivative of the Jacobian, which both relative gradients have on their diagonals.
Matrix less_signal_fractions(Matrix gradient, Batch batch) {
  for (int tile = 0; tile < batch.signal_fractions.rows(); ++tile) {
    for (int m = 0; m < gradient.rows(); ++m) {
      gradient(m, m) -= batch.signal_fractions(tile, m) / batch.count();
    }
  }
  return gradient;
}

void update_phi(Batch batch, const Matrix& change, float rate, Matrix& phi) {
  const Matrix before = phi;
  multiply(before, change, phi, 1, 1);
  if (batch.residual.empty()) return;
  // A relative step stays within Φ's span. EM's regression of the residual on a turns the span.
  constexpr float kShrinkage = 1.05F;
  Matrix moment = mean_outer(batch.a, batch.a);
  for (int m = 0; m < moment.rows(); ++m) moment(m, m) = kShrinkage * moment(m, m) + 1e-20F;
  if (const std::optional<Inverse> inverse = invert_positive(moment)) {
    multiply(mean_outer(batch.residual, batch.a), inverse->matrix, phi, std::min(0.5F, 10 * rate),
             1);
  }
}

void update_theta(const Matrix& change, const AdaptedFrame& frame, Matrix& theta) {
  Matrix added = product(change, frame.coupling.theta);
  std::vector<float> scales = row_norms(theta);
  std::ranges::transform(scales, frame.coupling.spread, scales.begin(), std::divides{});
  scale_rows(added, scales);
  add_scaled(theta.values(), added.values());
}

void update_log_psi(Batch batch, const AdaptedFrame& frame, float rate, Adam& adam, Matrix& psi) {
  // An entry at 0 could never grow again.
  constexpr float kFloor = 3e-4F;
  Matrix factors = log_psi_gradient(batch, frame);
  adam.to_step(factors.values(), rate);
  const std::vector<float> norms = row_norms(psi);
  for (int m = 0; m < psi.rows(); ++m) {
    exponentiate(factors.row(m));
    for (int k = 0; k < psi.cols(); ++k) {
      const float size = std::max(std::abs(psi(m, k)) * factors(m, k), kFloor * norms[m]);
      psi(m, k) = std::copysign(size, psi(m, k));
    }
  }
}

/// A large entry moves in proportion to itself, as in update_log_psi(). A small one can cross 0.
void update_signed_psi(Batch batch, float rate, Adam& adam, Matrix& psi) {
  constexpr float kSmall = 0.1F;  // Of the row's norm.
  Matrix steps = mean_outer(batch.by_g, batch.d);
  adam.to_step(steps.values(), rate);
  const std::vector<float> norms = row_norms(psi);
  for (int m = 0; m < psi.rows(); ++m) {
    const float small = kSmall * norms[m];
    for (int k = 0; k < psi.cols(); ++k) {
      psi(m, k) -= steps(m, k) * std::sqrt(psi(m, k) * psi(m, k) + small * small);
    }
  }
}

void update_psi(Batch batch, const AdaptedFrame& frame, std::vector<float> scale_errors,
                const Rates& rates, Adam& adam, Matrix& psi) {
  // Ψ's columns take over the errors, except where anchor_gains() does so group by group.
  if (!frame.prior->traits().is_signed) {
    scale(scale_errors, rates.psi / 2);
    exponentiate(scale_errors);
    scale_columns(psi, scale_errors);
  }
  if (rates.signed_psi) return update_signed_psi(batch, rates.psi, adam, psi);
  update_log_psi(batch, frame, rates.psi, adam, psi);
}

/// The logarithm of each feature's amplitude at d = 1.
std::vector<float> log_gains(const Parameters& model) {
  std::vector<float> gains = column_norms(model.phi);
  const std::vector<float> spreads = row_norms(model.theta);
  for (int m = 0; m < model.features(); ++m) {
    float weights = 0;
    for (const float weight : model.psi.row(m)) weights += std::abs(weight);
    gains[m] = std::log(gains[m] * spreads[m] * weights);
  }
  return gains;
}

/// Where one d, or one direction of log d, scales many features, the likelihood barely constrains
/// their common gain, and the slight bias of lagging particles makes it drift. The size of d has no
/// such bias, so it alone sets that gain: for the whole model under a prior that models contrast,
/// and for each group under a signed one.
void anchor_gains(const std::vector<float>& scale_errors, const Rates& rates,
                  std::span<const float> before, Parameters& model) {
  const PriorTraits prior = model.prior->traits();
  const float rate = std::min(kMostGainRate, std::max({rates.phi * 2, rates.theta, rates.psi / 2}));
  if (rate == 0 || !(prior.models_contrast || prior.is_signed)) return;
  std::vector<float> factors = log_gains(model);
  add_scaled(factors, before, 1, -1);
  if (prior.models_contrast) {
    const auto mean = [](const std::vector<float>& values) {
      return std::accumulate(values.begin(), values.end(), 0.0) / std::ssize(values);
    };
    std::ranges::fill(factors, mean(factors) + rate * mean(scale_errors));
  } else {
    const Matrix fractions = group_fractions(model.psi);
    const std::vector<float> sizes = group_sizes(model.psi);
    Matrix by_group = product(Matrix(1, model.features(), factors), fractions);
    for (int k = 0; k < model.d_size(); ++k) {
      by_group(0, k) =
          by_group(0, k) / std::max(sizes[k], 1e-20F) + kSignedGainFactor * rate * scale_errors[k];
    }
    std::ranges::copy(product(by_group, transpose(fractions)).values(), factors.begin());
  }
  exponentiate(factors);
  if (rates.phi > 0) return scale_columns(model.phi, factors);
  scale_rows(rates.theta > 0 ? model.theta : model.psi, factors);
}

void update_sigma(Batch batch, float rate, Adam& adam, float& sigma) {
  float step = 0;
  for (const double slope : batch.by_log_sigma) step -= slope / batch.count();
  adam.to_step({&step, 1}, rate);
  sigma = std::clamp<float>(sigma * std::exp(step), kLeastSigma, kMostSigma);
}

}  // namespace

Matrix relative_phi_gradient(Batch batch) {
  return less_signal_fractions(mean_outer(batch.by_a0, batch.a), batch);
}

Matrix relative_theta_gradient(Batch batch) {
  return less_signal_fractions(mean_outer(batch.by_f, batch.f), batch);
}

Matrix log_psi_gradient(Batch batch, const AdaptedFrame& frame) {
  Matrix gradient = mean_outer(batch.by_g, batch.d);
  multiply_values(gradient.values(), frame.coupling.psi.values().values());
  scale(gradient.values(), -1);
  return gradient;
}

void BatchUpdate::apply(Batch batch, const AdaptedFrame& frame, const Rates& rates,
                        Parameters& parameters) {
  const std::vector<float> gains = log_gains(parameters);
  const bool along_ridge = rates.phi > 0 && rates.theta > 0;
  std::vector<float> scale_errors;
  RelativeChange change;
  Matrix pair_rates;
  // The longest parts come first.
  parallel_for(5, [&](int part, int /*worker*/) {
    if (part == 0 && rates.prior > 0) parameters.prior = frame.prior->updated(batch.d, rates.prior);
    if (part == 1) scale_errors = frame.prior->log_scale_errors(batch.d);
    if (part == 1 && rates.psi > 0) {
      update_psi(batch, frame, scale_errors, rates, psi_, parameters.psi);
    }
    if (part == 2 && rates.phi > 0) change.phi = relative_phi_gradient(batch);
    if (part == 3 && rates.theta > 0) change.theta = relative_theta_gradient(batch);
    if (part == 4 && along_ridge) pair_rates = ridge_rates(frame);
  });

  const float phi_rate =
      rates.phi * std::sqrt(1.F * kUsualFeatures / std::max(kUsualFeatures, parameters.features()));
  std::optional<RelativeChange> ridge;
  if (along_ridge) {
    ridge = ridge_step(change, pair_rates, frame, kRidgeRate * rates.phi, ridge_);
  }
  parallel_for(2, [&](int part, int /*worker*/) {
    if (part == 0 && rates.phi > 0) {
      phi_.to_step(change.phi.values(), phi_rate);
      if (ridge) add_scaled(change.phi.values(), ridge->phi.values());
      update_phi(batch, change.phi, rates.phi, parameters.phi);
    }
    if (part == 1 && rates.theta > 0) {
      // To first order, this makes ΘΘᵀ a running mean of f fᵀ.
      change.theta = change.theta.transposed();
      scale(change.theta.values(), rates.theta / 2);
      if (ridge) add_scaled(change.theta.values(), ridge->theta.values());
      update_theta(change.theta, frame, parameters.theta);
    }
  });
  anchor_gains(scale_errors, rates, gains, parameters);
  if (rates.sigma > 0) update_sigma(batch, rates.sigma, sigma_, parameters.sigma);
  if (!all_finite(parameters.phi.values()) || !all_finite(parameters.psi.values()) ||
      !all_finite(parameters.theta.values()) || !std::isfinite(parameters.sigma)) {
    throw Diverged("A parameter is no longer a finite number.");
  }
}

void BatchUpdate::store(Record& state) const {
  for (const auto& [name, adam] : {std::pair{"adam_phi", &phi_},
                                   {"adam_ridge", &ridge_},
                                   {"adam_psi", &psi_},
                                   {"adam_sigma", &sigma_}}) {
    if (!adam->moments.empty()) state.matrices[name] = adam->moments;
  }
}

void BatchUpdate::restore(const Record& state) {
  for (const auto& [name, adam] : {std::pair{"adam_phi", &phi_},
                                   {"adam_ridge", &ridge_},
                                   {"adam_psi", &psi_},
                                   {"adam_sigma", &sigma_}}) {
    adam->moments = state.matrices.contains(name) ? state.matrix(name) : Matrix();
  }
}

}  // namespace patchscope::bilinear
