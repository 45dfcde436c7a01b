#include "core/models/bilinear/inference/collapsed_bridge.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/numeric/lane_math.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

/// With more d than this, a long step in all of them is never accepted.
constexpr int kMostJumpingScales = 8;
/// In w, whose posterior deviation is about 1.
constexpr float kLongestJump = 12;
/// A broad start adds this multiple of the prior's deviation in w, up to a limit.
constexpr float kBroadening = 2;
constexpr float kMostBroadening = 5;

/// The energy of a d so large that rounding leaves the covariance no factor.
constexpr float kOutOfReach = 1e8;

}  // namespace

CollapsedBridge::CollapsedBridge(const Parameters& parameters, GivenScales::Arithmetic arithmetic)
    : parameters_(parameters),
      given_(GivenScales::make(parameters.phi, parameters.theta, parameters.sigma, arithmetic)),
      constant_(parameters.inputs() * std::log(2 * std::numbers::pi) / 2) {
  // L values of a patch cannot inform more than L features' amplitudes.
  std::vector<float> information = group_sizes(parameters.psi);
  scale(information, std::min(1.F, 1.F * parameters.inputs() / parameters.features()));
  scales_ = parameters.prior->coordinates(std::move(information));
  u_ = d_ = by_d_ = make_tile(parameters.d_size());
  now_.g = now_.by_g = Matrix(kLanes, parameters.features());
  if (arithmetic == GivenScales::Arithmetic::exact && dimension() <= kMostJumpingScales &&
      parameters.prior->traits().logarithmic) {
    broaden_start();
  }
}

void CollapsedBridge::broaden_start() {
  Random random(0, "broad start");
  Tile drawn = make_tile(dimension());
  draw(drawn, random);
  double log_ratio = scales_->log_normaliser().value();
  for (const float length : row_norms(drawn)) {
    const float deviation = length / std::sqrt(kLanes);
    start_deviations_.push_back(deviation + std::min(kBroadening * deviation, kMostBroadening));
    log_ratio -= std::log(std::sqrt(2 * std::numbers::pi) * start_deviations_.back());
  }
  constant_.fill(constant_.front() + log_ratio);
}

void CollapsedBridge::observe(const Tile& patches) {
  patches_ = patches.transposed();
  now_.g.fill(NAN);
  remembered_.fill(now_);
}

// Annealing asks again for the energy at the start or the end of the last trajectory, at a new β.
void CollapsedBridge::evaluate_lanes(bool remember) {
  const auto copy_lane = [](const Visit& from, int lane, Visit& to) {
    std::ranges::copy(from.g.row(lane), to.g.row(lane).begin());
    std::ranges::copy(from.by_g.row(lane), to.by_g.row(lane).begin());
    to.energy[lane] = from.energy[lane];
  };
  for (int lane = 0; lane < kLanes; ++lane) {
    const auto known = std::ranges::find_if(remembered_, [&](const Visit& visit) {
      return std::ranges::equal(visit.g.row(lane), now_.g.row(lane));
    });
    if (known != remembered_.end()) {
      copy_lane(*known, lane, now_);
      older_[lane] = known == remembered_.begin() ? 1 : 0;
      continue;
    }
    now_.energy[lane] = given_->energy(patches_.row(lane), now_.g.row(lane), now_.by_g.row(lane));
    if (!std::isfinite(now_.energy[lane])) {
      now_.energy[lane] = kOutOfReach;
      std::ranges::fill(now_.by_g.row(lane), 0.F);
    }
    if (!remember) continue;
    copy_lane(now_, lane, remembered_[older_[lane]]);
    older_[lane] = 1 - older_[lane];
  }
}

void CollapsedBridge::evaluate(const Tile& position, Tile& gradient, Lanes* energy) {
  scales_->expand(lanes(position), u_.data(), d_.data(), Precision::full);
  multiply(transpose(d_), transpose(parameters_.psi), now_.g);
  evaluate_lanes(energy != nullptr);
  const float weight = start_deviations_.empty() ? beta() : 1;
  multiply(transpose(parameters_.psi), transpose(now_.by_g), by_d_, weight);
  if (energy) {
    *energy = now_.energy;
    scale(*energy, weight);
  }
  scales_->pull_back({lanes(position), u_.data(), d_.data()}, by_d_.data(), lanes(gradient),
                     energy);
  if (start_deviations_.empty()) return;

  if (energy) scale(*energy, beta());
  for (int k = 0; k < dimension(); ++k) {
    const float precision = (1 - beta()) / (start_deviations_[k] * start_deviations_[k]);
    add_scaled(gradient.row(k), position.row(k), precision, beta());
    if (energy) add_lane_dots(lanes(position, k), lanes(position, k), 1, precision / 2, *energy);
  }
}

std::vector<float> CollapsedBridge::widths() const {
  if (start_deviations_.empty()) return scales_->widths(beta());
  std::vector<float> result = start_deviations_;
  for (float& width : result) width = 1 / std::sqrt(beta() + (1 - beta()) / (width * width));
  return result;
}

void CollapsedBridge::guess(Tile& position) {
  // The variance of x when every d is 1, without the coupling.
  std::vector<float> amplitudes = row_means(parameters_.psi);
  multiply_values(amplitudes, row_norms(parameters_.theta));
  multiply_values(amplitudes, column_norms(parameters_.phi));
  const float unit_norm = std::max(1e-15, dimension() * norm(amplitudes));
  const float noise = parameters_.sigma * std::sqrt(0.1F * parameters_.inputs());
  std::vector<float> levels = row_norms(patches_);
  for (float& level : levels) level = std::hypot(level, noise) / unit_norm;
  d_.fill(1);
  scale_columns(d_, levels);
  scales_->compress(d_.data(), lanes(position));
}

void CollapsedBridge::jump(Chains& chains, Random& random) {
  if (dimension() > kMostJumpingScales) return;
  chains.refresh(*this);
  const Chains start = chains;
  // Both moves are symmetric. The long steps reach modes far out in the prior's tail.
  if (parameters_.prior->traits().is_signed && random.below(2) == 0) {
    scale({lanes(chains.position, random.below(dimension())), kLanes}, -1);
  } else {
    Lanes length;
    random.fill_uniform(length);
    scale(length, std::log(kLongestJump));
    exponentiate(length);
    add_lane_multiples(lanes(start.position), length,
                       random.normal_matrix(dimension(), kLanes).data(), dimension(),
                       lanes(chains.position));
  }
  chains.refresh(*this);
  Lanes rise = chains.energy;
  add_scaled(rise, start.energy, -1);
  metropolis(start, chains, rise, random);
}

void CollapsedBridge::draw(Tile& position, Random& random) {
  if (start_deviations_.empty()) {
    return place({.d = parameters_.prior->draw(dimension(), kLanes, random)}, position, random);
  }
  random.fill_normal(position.values());
  scale_rows(position, start_deviations_);
}

void CollapsedBridge::place(const Latents& latents, Tile& position, Random& /*random*/) {
  d_ = latents.d;
  scales_->compress(d_.data(), lanes(position));
}

}  // namespace patchscope::bilinear
