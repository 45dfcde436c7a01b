#include "core/models/bilinear/adapted_posterior.h"

#include <algorithm>
#include <cmath>

#include "core/numeric/lane_math.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

/// τ² over the coefficients' mean square. Most coefficients are smaller than the mean.
constexpr float kNullShare = 0.25F;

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
    tau_[lane] = std::sqrt(kNullShare * (tau_[lane] + x_.rows() * variance) / basis.power);
    constant_[lane] -= basis.missing() * std::log(tau_[lane]);
  }
}

void AdaptedPosterior::project_on_null_space(const float* in, Tile& out) {
  multiply_tile(frame_.basis.row_space, in, in_rows_.data());
  multiply_tile(transpose(frame_.basis.row_space), in_rows_.data(), out.data());
  add_scaled(out.values(), {in, out.size()}, 1, -1);
}

void AdaptedPosterior::forward(const Tile& position) {
  frame_.scales.expand(lanes(position, features()), u_.data(), d_.data());
  multiply_tile(frame_.coupling.psi, d_.data(), rotation_.g.data());
  if (!null_part_.empty()) {
    project_on_null_space(lanes(position, features() + d_size()), null_part_);
    add_lane_multiples(least_norm_.data(), tau_, null_part_.data(), features(),
                       rotation_.a0.data());
  }
  rotation_.forward(frame_.basis.noise, lanes(position));
}

void AdaptedPosterior::backward(const Tile& position, float* by_z, Lanes* energy) {
  multiply_tile(frame_.basis.gram, rotation_.e.data(), rotation_.by_e.data());
  multiply_tile(frame_.coupling.precision, rotation_.f.data(), rotation_.by_f.data());
  rotation_.backward(frame_.basis.noise, lanes(position), beta(), by_z, energy);
}

void AdaptedPosterior::evaluate(const Tile& position, Tile& gradient, Lanes* energy) {
  if (energy) energy->fill(0);
  forward(position);
  backward(position, lanes(gradient), energy);
  multiply_tile(transpose(frame_.coupling.psi), rotation_.by_g.data(), by_d_.data());
  frame_.scales.pull_back(lanes(position, features()), u_.data(), d_.data(), by_d_.data(),
                          lanes(gradient, features()), energy);
  if (null_part_.empty()) return;

  // The null part of ξ loses its standard normal energy as β rises.
  const float* xi = lanes(position, features() + d_size());
  float* by_xi = lanes(gradient, features() + d_size());
  project_on_null_space(rotation_.by_a0.data(), scratch_);
  add_lane_multiples(xi, tau_, scratch_.data(), features(), by_xi);
  add_scaled({by_xi, null_part_.size()}, null_part_.values(), -beta());
  if (!energy) return;
  add_lane_dots(xi, xi, features(), 0.5F, *energy);
  add_lane_dots(null_part_.data(), null_part_.data(), features(), -beta() / 2, *energy);
}

void AdaptedPosterior::jump(Chains& chains, Random& random) {
  if (!frame_.prior.is_signed()) return;
  before_jump_ = chains;
  const Matrix& psi = frame_.coupling.psi;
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

void AdaptedPosterior::guess(Tile& position) {
  const BasisFrame& basis = frame_.basis;
  position.fill(0);
  const Matrix& psi = frame_.coupling.psi;
  const Matrix unit_gains = product(psi, Matrix(d_size(), 1, 1));
  const std::vector<float> lengths = column_norms(basis.phi);
  double unit_power = 1e-30;
  for (int m = 0; m < features(); ++m) unit_power += std::pow(unit_gains(m, 0) * lengths[m], 2);
  Lanes level = lane_squares(x_);
  const float floor = 0.1F * x_.rows() * basis.sigma * basis.sigma;
  for (float& value : level) value = std::sqrt((value + floor) / unit_power);
  d_.fill(1);
  scale_lanes(d_.data(), d_size(), level);
  frame_.scales.compress(d_.data(), lanes(position, features()));
}

void AdaptedPosterior::draw(Tile& position, Random& random) {
  random.fill_normal(position.values());
  d_ = draw_scales(frame_.prior, d_size(), kLanes, random);
  frame_.scales.compress(d_.data(), lanes(position, features()));
}

void AdaptedPosterior::place(const Latents& latents, Tile& position, Random& random) {
  const BasisFrame& basis = frame_.basis;
  const Matrix f = product(frame_.coupling.theta, latents.c);
  const Matrix g = product(frame_.coupling.psi, latents.d);
  Tile a = f;
  multiply_elements(f, g, a);
  if (!null_part_.empty()) {
    // The missing observations see a through noise of their own.
    Tile seen = random.normal_matrix(features(), kLanes);
    add_scaled(seen.values(), a.values(), 1, basis.sigma * std::sqrt(x_.rows() / basis.power));
    Lanes shrink = tau_;
    for (float& value : shrink) value = 1 / value;
    scale_lanes(seen.data(), features(), shrink);
    project_on_null_space(seen.data(), null_part_);
    add_lane_multiples(least_norm_.data(), tau_, null_part_.data(), features(),
                       rotation_.a0.data());
    Tile xi = product(transpose(basis.row_space), random.normal_matrix(x_.rows(), kLanes));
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
  frame_.scales.compress(d_.data(), lanes(position, features()));
}

Latents AdaptedPosterior::latents(const Tile& position) {
  forward(position);
  multiply_tile(frame_.coupling.precision, rotation_.f.data(), rotation_.by_f.data());
  return {product(transpose(frame_.coupling.theta), rotation_.by_f), d_};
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
    through_tau[lane] = by_tau * kNullShare / (basis.power * tau_[lane]);
  }
  add_lane_multiples(out, through_tau, x_.data(), x_.rows(), out);
}

void AdaptedPosterior::from_stored(Tile& particle) {
  std::copy_n(lanes(particle, features()), d_.size(), d_.data());
  frame_.scales.compress(d_.data(), lanes(particle, features()));
}

void AdaptedPosterior::to_stored(Tile& position, Evidence& evidence) {
  const BasisFrame& basis = frame_.basis;
  forward(position);
  backward(position, scratch_.data(), nullptr);
  std::ranges::copy(d_.values(), lanes(position, features()));

  evidence.signal_shares.resize(features());
  evidence.by_log_sigma = rotation_.summarise(basis.noise, scratch_, evidence.signal_shares);
  if (!residual_.empty()) {
    const double misfit = dot(residual_.values(), residual_.values()) / (basis.sigma * basis.sigma);
    evidence.by_log_sigma += kLanes * (x_.rows() - features()) - misfit;
  }
  evidence.a = scratch_;
  evidence.by_a0 = rotation_.by_a0;
  evidence.f = rotation_.f;
  evidence.by_f = rotation_.by_f;
  evidence.by_g = rotation_.by_g;
  evidence.u = u_;
  evidence.d = d_;
  evidence.residual = residual_;
}

}  // namespace patchscope::bilinear
