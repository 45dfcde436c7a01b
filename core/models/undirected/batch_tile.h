#pragma once

#include <memory>

#include "core/models/undirected/free_energy.h"
#include "core/models/undirected/sphere_energy.h"
#include "core/numeric/vector_math.h"

namespace patchscope {

/// One tile's part of an update, with all the scratch space that it needs. Each tile has its own,
/// and the tiles' gradients are added in order, so no result depends on the threads.
struct BatchTile {
  explicit BatchTile(std::unique_ptr<FreeEnergy> free_energy, const Matrix& excluded = {})
      : energy(std::move(free_energy)),
        sphere(*energy, excluded),
        hmc(energy->dimension()),
        chains(energy->dimension()),
        proposal(energy->dimension()),
        patches(energy->dimension()),
        samples(energy->dimension()) {}

  std::unique_ptr<FreeEnergy> energy;
  SphereEnergy sphere;
  Hmc hmc;
  Chains chains;
  Chains proposal;

  Chains patches;  ///< From the data.
  Chains samples;  ///< From the model.
  Lanes weights;   ///< Of the samples. Over the whole batch they add up to 1.
  Lanes acceptance;
  Parameters gradient;
};

/// Adds the other tiles' gradients to the first's.
inline void gather_gradients(std::span<BatchTile> tiles) {
  Parameters& total = tiles.front().gradient;
  for (const BatchTile& tile : tiles.subspan(1)) {
    for (std::size_t a = 0; a < total.size(); ++a) {
      add_scaled(total[a].values(), tile.gradient[a].values());
    }
  }
}

}  // namespace patchscope
