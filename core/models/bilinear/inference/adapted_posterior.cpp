#include "core/models/bilinear/inference/adapted_posterior.h"

#include <algorithm>
#include <cmath>

#include "core/numeric/lane_math.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

/// τ² over the variance of a in the null space. Most coefficients are smaller than the mean, and
/// the smallest limit the step size.
constexpr float kNullFraction = 0.35F;
/// The precision of ξ's null part at β = 0. Annealing copes far better with a start that is too
/// broad than with one that is too narrow.
constexpr float kBaseNullPrecision = kNullFraction / 1.5F;

Lanes lane_squares(const Tile& tile) {
  Lanes sums;
  add_lane_dots(tile.data(), tile.data(), tile.rows(), 1, sums);
  return sums;
}

}  // namespace

AdaptedPosterior::AdaptedPosterior(const AdaptedFrame& frame)
    : frame_(frame), rotation_(features()) {
  const int inputs = frame.basis.phi.rows();
  u_ = d_ = by_d_ = make_tile(d_size());
  scratch_ = make_tile(features());
  if (features() < inputs) residual_ = make_tile(inputs);
  if (features() > inputs) {
    least_norm_ = null_part_ = make_tile(features());
    in_rows_ = make_tile(inputs);
  }
}

int AdaptedPosterior::dimension() const { return features() + d_size() + null_part_.rows(); }

void AdaptedPosterior::observe(const Tile& patches) {
  const BasisFrame& basis = frame_.basis;
  const float variance = basis.sigma * basis.sigma;
  x_ = patches;
  Tile& coefficients = basis.missing() > 0 ? least_norm_ : rotation_.a0;
  multiply_tile(basis.unmix, x_.data(), coefficients.data());
  constant_.fill(basis.log_normaliser + frame_.coupling.log_normaliser);
  if (!residual_.empty()) {
    multiply_tile(basis.phi, coefficients.data(), residual_.data());
    add_scaled(residual_.values(), x_.values(), 1, -1);
    add_lane_dots(residual_.data(), residual_.data(), x_.rows(), 0.5F / variance, constant_);
  }
  if (basis.missing() == 0) return;
  tau_ = lane_squares(x_);
  for (int lane = 0; lane < kLanes; ++lane) {
    tau_[lane] =
        std::sqrt(kNullFraction * (tau_[lane] + x_.rows() * variance) * frame_.null_variance);
    constant_[lane] -= basis.missing() * std::log(tau_[lane] / std::sqrt(kBaseNullPrecision));
  }
}

void AdaptedPosterior::project_on_null_space(float* values, Precision precision) {
  frame_.basis.row_space.multiply(values, in_rows_.data(), precision);
  frame_.basis.from_rows.multiply_add(in_rows_.data(), values, precision);
}

void AdaptedPosterior::forward(const Tile& position, Precision precision) {
  frame_.scales->expand(lanes(position, features()), u_.data(), d_.data(), precision);
  frame_.coupling.psi.multiply(d_.data(), rotation_.g.data(), precision);
  if (!null_part_.empty()) {
    std::copy_n(lanes(position, features() + d_size()), null_part_.size(), null_part_.data());
    project_on_null_space(null_part_.data(), precision);
    add_lane_multiples(least_norm_.data(), tau_, null_part_.data(), features(),
                       rotation_.a0.data());
  }
  rotation_.forward(frame_.basis.noise, lanes(position));
}

void AdaptedPosterior::backward(const Tile& position, float* by_z, Lanes* energy) {
  frame_.basis.gram.multiply(rotation_.e.data(), rotation_.by_e.data(), precision_for(energy));
  frame_.coupling.precision.multiply(rotation_.f.data(), rotation_.by_f.data(),
                                     precision_for(energy));
  rotation_.backward(frame_.basis.noise, beta(), by_z, energy);
  if (beta() == 1) return;
  frame_.base.value().precision.multiply(lanes(position), scratch_.data(), precision_for(energy));
  add_scaled({by_z, scratch_.size()}, scratch_.values(), 1 - beta());
  if (energy)
    add_lane_dots(lanes(position), scratch_.data(), features(), (1 - beta()) / 2, *energy);
}

void AdaptedPosterior::evaluate(const Tile& position, Tile& gradient, Lanes* energy) {
  if (energy) energy->fill(0);
  forward(position, precision_for(energy));
  backward(position, lanes(gradient), energy);
  // What follows changes only the gradient, which a sampler may round.
  frame_.coupling.psi_transposed.multiply(rotation_.by_g.data(), by_d_.data(), Precision::rough);
  frame_.scales->pull_back({lanes(position, features()), u_.data(), d_.data()}, by_d_.data(),
                           lanes(gradient, features()), energy);
  if (null_part_.empty()) return;

  // The null part of ξ loses its own energy as β rises.
  const float removed = 1 - (1 - beta()) * kBaseNullPrecision;
  const float* xi = lanes(position, features() + d_size());
  const std::span<float> by_xi(lanes(gradient, features() + d_size()), null_part_.size());
  std::ranges::copy(rotation_.by_a0.values(), by_xi.begin());
  scale_lanes(by_xi.data(), features(), tau_);
  project_on_null_space(by_xi.data(), Precision::rough);
  add_scaled(by_xi, {xi, by_xi.size()});
  add_scaled(by_xi, null_part_.values(), -removed);
  if (!energy) return;
  add_lane_dots(xi, xi, features(), 0.5F, *energy);
  add_lane_dots(null_part_.data(), null_part_.data(), features(), -removed / 2, *energy);
}

void AdaptedPosterior::jump(Chains& chains, Random& random) {
  if (!frame_.prior->traits().is_signed) return;
  before_jump_ = chains;
  const Matrix& psi = frame_.coupling.psi.values();
  const int k = random.below(d_size());
  scale({lanes(chains.position, features() + k), kLanes}, -1);
  // Where this d leads, g changes sign. Flipping z too keeps the noise and only negates f.
  for (int m = 0; m < features(); ++m) {
    if (2 * psi(m, k) * psi(m, k) > dot(psi.row(m), psi.row(m))) {
      scale({lanes(chains.position, m), kLanes}, -1);
    }
  }
  chains.refresh(*this);
  Lanes rise = chains.energy;
  add_scaled(rise, before_jump_->energy, -1);
  metropolis(*before_jump_, chains, rise, random);
}

std::vector<float> AdaptedPosterior::widths() const {
  const std::vector<float> of_w = frame_.scales->widths(beta());
  if (of_w.empty()) return {};
  std::vector<float> all(dimension(), 1);
  std::ranges::copy(of_w, all.begin() + features());
  return all;
}

void AdaptedPosterior::guess(Tile& position) {
  const BasisFrame& basis = frame_.basis;
  position.fill(0);
  const Matrix& psi = frame_.coupling.psi.values();
  const Matrix unit_gains = product(psi, Matrix(d_size(), 1, 1));
  const std::vector<float> lengths = column_norms(basis.phi);
  double unit_power = 1e-30;
  for (int m = 0; m < features(); ++m)
    unit_power += std::pow(unit_gains(m, 0) * frame_.coupling.spread[m] * lengths[m], 2);
  Lanes level = lane_squares(x_);
  const float floor = 0.1F * x_.rows() * basis.sigma * basis.sigma;
  for (float& value : level) value = std::sqrt((value + floor) / unit_power);
  d_.fill(1);
  scale_lanes(d_.data(), d_size(), level);
  frame_.scales->compress(d_.data(), lanes(position, features()));
}

void AdaptedPosterior::draw(Tile& position, Random& random) {
  random.fill_normal(position.values());
  if (frame_.base) {
    position.set_block(0, 0, product(frame_.base->factor, position.row_range(0, features())));
  }
  if (!null_part_.empty()) {
    float* xi = lanes(position, features() + d_size());
    std::copy_n(xi, null_part_.size(), null_part_.data());
    project_on_null_space(null_part_.data(), Precision::full);
    add_scaled({xi, null_part_.size()}, null_part_.values(), 1 / std::sqrt(kBaseNullPrecision) - 1);
  }
  d_ = frame_.prior->draw(d_size(), kLanes, random);
  frame_.scales->compress(d_.data(), lanes(position, features()));
}

void AdaptedPosterior::place(const Latents& latents, Tile& position, Random& random) {
  const BasisFrame& basis = frame_.basis;
  const Matrix f = product(frame_.coupling.theta, latents.c);
  const Matrix g = product(frame_.coupling.psi.values(), latents.d);
  Tile a = f;
  multiply_elements(f, g, a);
  if (!null_part_.empty()) {
    // The missing observations see a through noise of their own.
    Tile seen = random.normal_matrix(features(), kLanes);
    add_scaled(seen.values(), a.values(), 1, basis.sigma * std::sqrt(x_.rows() / basis.power));
    Lanes shrink = tau_;
    for (float& value : shrink) value = 1 / value;
    scale_lanes(seen.data(), features(), shrink);
    null_part_ = seen;
    project_on_null_space(null_part_.data(), Precision::full);
    add_lane_multiples(least_norm_.data(), tau_, null_part_.data(), features(),
                       rotation_.a0.data());
    Tile xi = product(basis.from_rows.values(), random.normal_matrix(x_.rows(), kLanes));
    add_scaled(xi.values(), null_part_.values());
    position.set_block(features() + d_size(), 0, xi);
  }
  for (int m = 0; m < features(); ++m) {
    const float s = basis.noise[m];
    for (int lane = 0; lane < kLanes; ++lane) {
      const float e = (a(m, lane) - rotation_.a0(m, lane)) / s;
      position(m, lane) = (f(m, lane) * s + e * g(m, lane)) / std::hypot(g(m, lane), s);
    }
  }
  d_ = latents.d;
  frame_.scales->compress(d_.data(), lanes(position, features()));
}

Latents AdaptedPosterior::latents(const Tile& position) {
  forward(position, Precision::full);
  frame_.coupling.precision.multiply(rotation_.f.data(), rotation_.by_f.data(), Precision::full);
  Tile c = make_tile(frame_.coupling.theta.cols());
  multiply_tile(transpose(frame_.coupling.theta), rotation_.by_f.data(), c.data());
  return {std::move(c), d_};
}

void AdaptedPosterior::gradient_in_patches(float* out) {
  const BasisFrame& basis = frame_.basis;
  multiply_tile(transpose(basis.unmix), rotation_.by_a0.data(), out);
  if (!residual_.empty()) {
    add_scaled({out, x_.size()}, residual_.values(), 1 / (basis.sigma * basis.sigma));
  }
  if (null_part_.empty()) return;
  Lanes through_tau;
  add_lane_dots(rotation_.by_a0.data(), null_part_.data(), features(), 1, through_tau);
  for (int lane = 0; lane < kLanes; ++lane) {
    const float by_tau = through_tau[lane] - basis.missing() / tau_[lane];
    through_tau[lane] = by_tau * kNullFraction * frame_.null_variance / tau_[lane];
  }
  add_lane_multiples(out, through_tau, x_.data(), x_.rows(), out);
}

void AdaptedPosterior::from_stored(Tile& particle) {
  std::copy_n(lanes(particle, features()), d_.size(), d_.data());
  frame_.scales->compress(d_.data(), lanes(particle, features()));
}

void AdaptedPosterior::to_stored(Tile& position, PosteriorSamples& samples, int tile) {
  const BasisFrame& basis = frame_.basis;
  const int first = tile * kLanes;
  // The samples enter only means, whose noise is far above that of rounding.
  forward(position, Precision::rough);
  backward(position, scratch_.data(), nullptr);
  frame_.scales->expand(lanes(position, features()), u_.data(), d_.data(), Precision::full);
  std::ranges::copy(d_.values(), lanes(position, features()));

  double& by_log_sigma = samples.by_log_sigma[tile];
  by_log_sigma = rotation_.summarise(basis.noise, scratch_, samples.signal_fractions.row(tile));
  if (!residual_.empty()) {
    const double misfit = dot(residual_.values(), residual_.values()) / (basis.sigma * basis.sigma);
    by_log_sigma += kLanes * (x_.rows() - features()) - misfit;
    samples.residual.set_block(0, first, residual_);
  }
  samples.a.set_block(0, first, scratch_);
  samples.by_a0.set_block(0, first, rotation_.by_a0);
  samples.f.set_block(0, first, rotation_.f);
  multiply_elements(rotation_.g, rotation_.by_a0, scratch_);
  samples.by_f.set_block(0, first, scratch_);
  samples.by_g.set_block(0, first, rotation_.by_g);
  samples.d.set_block(0, first, d_);
}

}  // namespace patchscope::bilinear
