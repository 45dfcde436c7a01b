#include "core/models/undirected/sphere_moves.h"

#include <algorithm>

#include "core/numeric/lane_math.h"

namespace patchscope {

void sample_spheres(BatchTile& tile, const Lanes& steps, const LearningOptions& options,
                    Random& random, const Progress& progress) {
  for (int i = 0; i < options.transitions; ++i) {
    progress.check();
    tile.acceptance = jittered_transition(tile.hmc, tile.sphere, tile.chains, steps,
                                          options.leapfrog_steps, random);
  }
  tile.chains.refresh(tile.sphere);
  tile.samples.position = tile.sphere.points();
  tile.samples.energy = free_energies_on_spheres(tile.chains);
}

void adapt_sphere_steps(std::span<float> steps, const BatchTile& tile,
                        const LearningOptions& options) {
  constexpr float kAdaptation = 0.05F;
  Lanes adapted;
  std::ranges::copy(steps, adapted.begin());
  adapt_steps(adapted, tile.acceptance, 1 - options.target_rejection, kAdaptation);
  std::ranges::copy(adapted, steps.begin());
}

}  // namespace patchscope
