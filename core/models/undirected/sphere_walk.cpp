#include "core/models/undirected/sphere_walk.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace patchscope {

SphereWalk::SphereWalk(std::unique_ptr<Energy> free_energy, const Matrix& excluded,
                       const Random& random)
    : free_energy_(std::move(free_energy)),
      sphere_(*free_energy_, excluded),
      chains_(sphere_.dimension()),
      hmc_(sphere_.dimension()),
      random_(random) {
  free_energy_->evaluate(chains_.position, chains_.gradient, &chains_.energy);
  central_energy_ = chains_.energy[0];
  random_.fill_normal(chains_.position.values());
  chains_.refresh(sphere_);
}

Lanes SphereWalk::move_to(const Lanes& radii) {
  Lanes rise = chains_.energy;
  sphere_.radii = radii;
  shared_radius_ = std::ranges::min(radii) == std::ranges::max(radii);
  chains_.refresh(sphere_);
  for (int lane = 0; lane < kLanes; ++lane) rise[lane] = chains_.energy[lane] - rise[lane];
  return rise;
}

void SphereWalk::anneal_to(double radius) {
  const Lanes rise = move_to(Lanes(static_cast<float>(radius)));
  for (int lane = 0; lane < kLanes; ++lane) log_weights_[lane] -= rise[lane];
  LaneOrder order;
  std::iota(order.begin(), order.end(), 0);
  bool resampled = false;
  for (int island = 0; island < kIslands; ++island) resampled |= resample(island, order);
  if (resampled) reorder(order);
}

void SphereWalk::collapse_to_lowest() {
  LaneOrder order;
  for (int first = 0; first < kLanes; first += kIslandSize) {
    const float* energies = &chains_.energy[first];
    const auto lowest = std::min_element(energies, energies + kIslandSize) - energies;
    std::fill_n(&order[first], kIslandSize, first + lowest);
  }
  reorder(order);
}

void SphereWalk::reorder(const LaneOrder& order) {
  reorder_lanes(order, chains_.position.values());
  reorder_lanes(order, chains_.gradient.values());
  reorder_lanes(order, chains_.energy);
}

bool SphereWalk::resample(int island, LaneOrder& order) {
  constexpr double kLeastEffectiveFraction = 0.7;
  const int first = island * kIslandSize;
  const double mean = log_ratio(island);
  std::array<double, kIslandSize> weights{};
  for (int i = 0; i < kIslandSize; ++i) weights[i] = std::exp(log_weights_[first + i] - mean);
  const double squares = std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
  const double effective_fraction = kIslandSize / squares;
  if (!(effective_fraction < kLeastEffectiveFraction)) return false;
  // Systematic resampling.
  const double offset = random_.uniform();
  double reached = weights[0];
  for (int i = 0, parent = 0; i < kIslandSize; ++i) {
    while (reached < i + offset && parent + 1 < kIslandSize) reached += weights[++parent];
    order[first + i] = first + parent;
    log_weights_[first + i] = mean;
  }
  return true;
}

void SphereWalk::mix(int leapfrog_steps) {
  constexpr float kTargetAcceptance = 0.7F;
  constexpr float kAdaptation = 0.3F;
  const Lanes acceptance =
      jittered_transition(hmc_, sphere_, chains_, steps_, leapfrog_steps, random_);
  // Adapting to a chain's own acceptance would bias its weight. The tile's mean hardly does.
  const float mean = std::accumulate(acceptance.begin(), acceptance.end(), 0.F) / kLanes;
  adapt_steps(steps_, shared_radius_ ? Lanes(mean) : acceptance, kTargetAcceptance, kAdaptation);
}

double SphereWalk::log_ratio(int island) const {
  return log_sum_exp(std::span(log_weights_).subspan(island * kIslandSize, kIslandSize)) -
         std::log(kIslandSize);
}

const Tile& SphereWalk::points() {
  chains_.refresh(sphere_);
  return sphere_.points();
}

}  // namespace patchscope
