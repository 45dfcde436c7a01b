#pragma once

#include <memory>

#include "core/models/undirected/sphere_energy.h"
#include "core/models/undirected/tile_math.h"

namespace patchscope {

/// A tile of chains that are annealed from sphere to sphere, starting at the origin. They form
/// islands, and each island resamples its own chains when their weights grow uneven. So the islands
/// stay independent, and each gives an unbiased estimate of the ratio of two spheres' mean exp(−F).
class SphereWalk {
 public:
  static constexpr int kIslandSize = 16;
  static constexpr int kIslands = kLanes / kIslandSize;

  SphereWalk(std::unique_ptr<Energy> free_energy, const Matrix& excluded, const Random& random);

  /// Turns the chains to the directions of a tile of patches. A move must follow.
  void aim(const Tile& patches) { aim_at(patches, chains_.position); }

  /// Changes the radii and returns how far F rose, with no weighting.
  Lanes move_to(const Lanes& radii);
  /// Changes the radius, and reweights and resamples the chains.
  void anneal_to(double radius);
  /// Replaces all the chains of each island by its chain of lowest energy.
  void collapse_to_lowest();
  /// One HMC transition, which tunes the step.
  void mix(int leapfrog_steps);

  /// The log of the island's mean importance weight, accumulated by anneal_to().
  double log_ratio(int island) const;
  /// The chains' positions x. It costs an evaluation.
  const Tile& points();
  /// F at those positions.
  Lanes free_energies() const { return free_energies_on_spheres(chains_); }
  /// F at the origin.
  double central_energy() const { return central_energy_; }

 private:
  static constexpr float kInitialStep = 0.7F;

  bool resample(int island, LaneOrder& order);
  void reorder(const LaneOrder& order);

  std::unique_ptr<Energy> free_energy_;
  SphereEnergy sphere_;
  Chains chains_;
  Hmc hmc_;
  Random random_;
  Lanes steps_{kInitialStep};
  std::array<double, kLanes> log_weights_{};
  bool shared_radius_ = true;
  double central_energy_ = 0;
};

}  // namespace patchscope
