#include "core/models/undirected/sphere_energy.h"

#include <cmath>

#include "core/models/undirected/tile_math.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/vector_math.h"

namespace patchscope {

SphereEnergy::SphereEnergy(Energy& free_energy)
    : free_energy_(free_energy), points_(make_tile(free_energy.dimension())) {}

void SphereEnergy::evaluate(const Tile& position, Tile& gradient, Lanes* energy) {
  const Lanes squares = lane_dots(position, position);
  Lanes stretch;
  for (int lane = 0; lane < kLanes; ++lane) stretch[lane] = radii[lane] / std::sqrt(squares[lane]);
  combine_lanes(position, stretch, position, Lanes(0), points_);
  free_energy_.evaluate(points_, gradient, energy);
  slopes_ = lane_dots(points_, gradient);
  // F does not depend on the length of z, so the gradient along z comes only from ½‖z‖².
  Lanes radial;
  for (int lane = 0; lane < kLanes; ++lane) radial[lane] = 1 - slopes_[lane] / squares[lane];
  combine_lanes(gradient, stretch, position, radial, gradient);
  if (energy) add_scaled(*energy, squares, 0.5F);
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
