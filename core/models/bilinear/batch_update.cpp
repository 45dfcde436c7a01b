#include "core/models/bilinear/batch_update.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/linalg.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

using Batch = std::span<const Evidence>;

float share_of_one(Batch batch) { return 1.F / static_cast<float>(batch.size() * kLanes); }

/// The mean of left · rightᵀ.
Matrix mean_outer(Batch batch, Tile Evidence::*left, Tile Evidence::*right) {
  Matrix mean((batch[0].*left).rows(), (batch[0].*right).rows());
  for (const Evidence& tile : batch) {
    multiply(tile.*left, transpose(tile.*right), mean, share_of_one(batch), 1);
  }
  return mean;
}

void update_phi(Batch batch, float rate, Adam& adam, Matrix& phi) {
  Matrix step = relative_phi_gradient(batch);
  adam.to_step(step.values(), rate * std::sqrt(100.F / std::max(100, phi.cols())));
  const Matrix before = phi;
  multiply(before, step, phi, 1, 1);
  if (batch[0].residual.empty()) return;
  // A relative step stays within Φ's span. EM's regression of the residual on a turns the span.
  Matrix moment = mean_outer(batch, &Evidence::a, &Evidence::a);
  for (int m = 0; m < moment.rows(); ++m) moment(m, m) = 1.05F * moment(m, m) + 1e-20F;
  if (const std::optional<Inverse> inverse = invert_positive(moment)) {
    multiply(mean_outer(batch, &Evidence::residual, &Evidence::a), inverse->matrix, phi,
             std::min(0.5F, 10 * rate), 1);
  }
}

/// For the prior exp(−|d / s|^power), whose most likely s has a closed form.
std::vector<float> signed_scale_excess(Batch batch, float power) {
  std::vector<float> excess(batch[0].d.rows(), 1e-20F);
  for (const Evidence& tile : batch) {
    for (int k = 0; k < tile.d.rows(); ++k) {
      for (const float d : tile.d.row(k)) {
        excess[k] += power == 1 ? std::abs(d) : std::pow(std::abs(d), power);
      }
    }
  }
  for (float& sum : excess) {
    sum = std::log(power * sum * share_of_one(batch)) / power - std::log(laplace_scale(power));
  }
  return excess;
}

/// The change of each log |d| that would fit the batch to the prior.
std::vector<float> scale_excess(Batch batch, const Prior& prior) {
  if (prior.is_signed()) return signed_scale_excess(batch, prior.shape);
  std::vector<float> excess(batch[0].u.rows());
  const Lanes ones(share_of_one(batch));
  for (const Evidence& tile : batch) {
    const Tile& values = prior.lognormal() ? tile.u : tile.d;
    for (int k = 0; k < values.rows(); ++k) excess[k] += dot(values.row(k), ones);
  }
  if (!prior.lognormal()) {
    for (float& mean : excess) mean = std::log(mean);
  }
  return excess;
}

void update_psi(Batch batch, const AdaptedFrame& frame, float rate, Adam& adam, Matrix& psi) {
  // An entry at 0 could never grow again.
  constexpr float kFloor = 3e-4F;
  Matrix factors = log_psi_gradient(batch, frame);
  adam.to_step(factors.values(), rate);
  // Ψ's columns take over the excess, except where anchor_gains() does so group by group.
  const std::vector<float> excess =
      frame.prior.is_signed() ? std::vector<float>(psi.cols()) : scale_excess(batch, frame.prior);
  const std::vector<float> norms = row_norms(psi);
  for (int m = 0; m < psi.rows(); ++m) {
    add_scaled(factors.row(m), excess, 0.5 * rate);
    exponentiate(factors.row(m));
    for (int k = 0; k < psi.cols(); ++k) {
      const float size = std::max(std::abs(psi(m, k)) * factors(m, k), kFloor * norms[m]);
      psi(m, k) = std::copysign(size, psi(m, k));
    }
  }
}

/// To first order, ΘΘᵀ becomes a running mean of f fᵀ.
void update_theta(Batch batch, const AdaptedFrame& frame, float rate, Matrix& theta) {
  Matrix change = product(transpose(relative_theta_gradient(batch)), frame.coupling.theta);
  scale_rows(change, row_norms(theta));
  add_scaled(theta.values(), change.values(), rate / 2);
}

void update_omega(Batch batch, float rate, Prior& prior) {
  Matrix& omega = prior.omega;
  Matrix covariance = mean_outer(batch, &Evidence::u, &Evidence::u);
  // Taken for variance, an offset of u would weaken the very pull that removes it, and grow.
  const Matrix mean(omega.rows(), 1, scale_excess(batch, prior));
  multiply(mean, transpose(mean), covariance, -1, 1);
  // EM shrinks the least eigenvalues without end, and float32 cannot follow them.
  for (int k = 0; k < covariance.rows(); ++k) covariance(k, k) += 1e-5F;
  multiply(omega, transpose(omega), covariance, 1 - rate, rate);
  const std::optional<Inverse> inverse = inverse_cholesky(covariance);
  if (!inverse) throw Diverged("Ω became singular.");
  multiply(covariance, transpose(inverse->matrix), omega);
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

/// Where one d, or one direction of log d, scales many features, the likelihood barely holds their
/// common gain. The slight bias of lagging particles then carries it off, and Ω mistakes the offset
/// for variance. The size of d has no such bias, and so it alone sets that gain: for the whole
/// model under the correlated prior, and for each group under the signed one.
void anchor_gains(Batch batch, const Rates& rates, std::span<const float> before,
                  Parameters& model) {
  const Prior& prior = model.prior;
  const float rate = std::min(0.01F, std::max({rates.phi * 2, rates.theta, rates.psi / 2}));
  if (rate == 0 || !(prior.correlated() || prior.is_signed())) return;
  const std::vector<float> excess = scale_excess(batch, prior);
  std::vector<float> factors = log_gains(model);
  add_scaled(factors, before, 1, -1);
  if (prior.correlated()) {
    const auto mean = [](const std::vector<float>& values) {
      return std::accumulate(values.begin(), values.end(), 0.0) / std::ssize(values);
    };
    std::ranges::fill(factors, mean(factors) + rate * mean(excess));
  } else {
    const Matrix shares = group_shares(model.psi);
    const std::vector<float> sizes = group_sizes(model.psi);
    Matrix by_group = product(Matrix(1, model.features(), factors), shares);
    for (int k = 0; k < model.d_size(); ++k) {
      // These particles are slow to follow, and a stronger pull would overshoot.
      by_group(0, k) = by_group(0, k) / std::max(sizes[k], 1e-20F) + 0.3F * rate * excess[k];
    }
    std::ranges::copy(product(by_group, transpose(shares)).values(), factors.begin());
  }
  exponentiate(factors);
  if (rates.phi > 0) return scale_columns(model.phi, factors);
  scale_rows(rates.theta > 0 ? model.theta : model.psi, factors);
}

void update_sigma(Batch batch, float rate, Adam& adam, float& sigma) {
  float step = 0;
  for (const Evidence& tile : batch) step -= tile.by_log_sigma * share_of_one(batch);
  adam.to_step({&step, 1}, rate);
  sigma = std::clamp(sigma * std::exp(step), 0.005F, 10.F);
}

}  // namespace

Matrix relative_phi_gradient(Batch batch) {
  Matrix gradient = mean_outer(batch, &Evidence::by_a0, &Evidence::a);
  for (const Evidence& tile : batch) {
    for (int m = 0; m < gradient.rows(); ++m) {
      gradient(m, m) -= tile.signal_shares[m] * share_of_one(batch);
    }
  }
  return gradient;
}

Matrix log_psi_gradient(Batch batch, const AdaptedFrame& frame) {
  Matrix gradient = mean_outer(batch, &Evidence::by_g, &Evidence::d);
  const std::span<const float> psi = frame.coupling.psi.values();
  std::ranges::transform(gradient.values(), psi, gradient.data(),
                         [](float by_psi, float value) { return -by_psi * value; });
  return gradient;
}

Matrix relative_theta_gradient(Batch batch) {
  Matrix gradient = mean_outer(batch, &Evidence::by_f, &Evidence::f);
  for (int m = 0; m < gradient.rows(); ++m) gradient(m, m) -= 1;
  return gradient;
}

void BatchUpdate::apply(Batch batch, const AdaptedFrame& frame, const Rates& rates,
                        Parameters& parameters) {
  const std::vector<float> gains = log_gains(parameters);
  parallel_for(4, [&](int part, int /*worker*/) {
    if (part == 0 && rates.omega > 0) update_omega(batch, rates.omega, parameters.prior);
    if (part == 1 && rates.psi > 0) update_psi(batch, frame, rates.psi, psi_, parameters.psi);
    if (part == 2 && rates.phi > 0) update_phi(batch, rates.phi, phi_, parameters.phi);
    if (part == 3 && rates.theta > 0) update_theta(batch, frame, rates.theta, parameters.theta);
  });
  anchor_gains(batch, rates, gains, parameters);
  if (rates.sigma > 0) update_sigma(batch, rates.sigma, sigma_, parameters.sigma);
  if (!all_finite(parameters.phi.values()) || !all_finite(parameters.psi.values()) ||
      !all_finite(parameters.theta.values()) || !std::isfinite(parameters.sigma)) {
    throw Diverged("A parameter is no longer a finite number.");
  }
}

void BatchUpdate::store(Record& state) const {
  for (const auto& [name, adam] :
       {std::pair{"adam_phi", &phi_}, {"adam_psi", &psi_}, {"adam_sigma", &sigma_}}) {
    if (!adam->moments.empty()) state.matrices[name] = adam->moments;
  }
}

void BatchUpdate::restore(const Record& state) {
  for (const auto& [name, adam] :
       {std::pair{"adam_phi", &phi_}, {"adam_psi", &psi_}, {"adam_sigma", &sigma_}}) {
    adam->moments = state.matrices.contains(name) ? state.matrix(name) : Matrix();
  }
}

}  // namespace patchscope::bilinear
