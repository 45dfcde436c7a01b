#include "core/models/undirected/sphere_energy.h"

#include <cmath>

#include "core/models/undirected/tile_math.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/vector_math.h"

namespace patchscope {

SphereEnergy::SphereEnergy(Energy& free_energy, Matrix excluded)
    : free_energy_(free_energy),
      excluded_(std::move(excluded)),
      points_(make_tile(free_energy.dimension())) {}

void SphereEnergy::project(Tile& patches) { remove_axes(excluded_, patches, unused_); }

void SphereEnergy::evaluate(const Tile& position, Tile& gradient, Lanes* energy) {
  points_ = position;
  project(points_);
  const Lanes squares = lane_dots(points_, points_);
  Lanes stretch;
  for (int lane = 0; lane < kLanes; ++lane) stretch[lane] = radii[lane] / std::sqrt(squares[lane]);
  scale_lanes(lanes(points_), dimension(), stretch);
  free_energy_.evaluate(points_, gradient, energy);
  slopes_ = lane_dots(points_, gradient);
  // F does not depend on the length of z, so the gradient along z comes only from ½‖z‖².
  Lanes radial;
  for (int lane = 0; lane < kLanes; ++lane) radial[lane] = -slopes_[lane] / squares[lane];
  combine_lanes(gradient, stretch, position, radial, gradient);
  project(gradient);
  add_scaled(gradient.values(), position.values());
  if (energy) add_scaled(*energy, lane_dots(position, position), 0.5F);
}

Lanes free_energies_on_spheres(const Chains& chains) {
  Lanes energies = chains.energy;
  add_scaled(energies, lane_dots(chains.position, chains.position), -0.5F);
  return energies;
}

void aim_at(const Tile& patches, Tile& position) {
  const Lanes lengths = lane_dots(position, position);
  const Lanes squares = lane_dots(patches, patches);
  Lanes along;
  Lanes noise;
  for (int lane = 0; lane < kLanes; ++lane) {
    // A flat patch has no direction, and keeps the noise.
    if (squares[lane] > 1e-20F) {
      along[lane] = std::sqrt(lengths[lane] / squares[lane]);
    } else {
      noise[lane] = 1;
    }
  }
  combine_lanes(patches, along, position, noise, position);
}

Lanes jittered_transition(Hmc& hmc, Energy& target, Chains& chains, const Lanes& step, int steps,
                          Random& random) {
  constexpr float kLeastFactor = 0.8F;
  constexpr float kFactorRange = 0.4F;
  Lanes jittered;
  random.fill_uniform(jittered);
  for (int lane = 0; lane < kLanes; ++lane) {
    jittered[lane] = step[lane] * (kLeastFactor + kFactorRange * jittered[lane]);
  }
  return hmc.transition(target, chains, jittered, steps, random);
}

}  // namespace patchscope
