#include "core/models/mcrbm/leapfrog_loop.h"

#include "core/models/mcrbm/mcrbm_energy.h"
#include "core/models/mcrbm/topography.h"
#include "core/numeric/parallel.h"

namespace patchscope {

McrbmLeapfrogLoop::McrbmLeapfrogLoop() {
  Random random(0, "mcrbm loop");
  Matrix pools(256, 256);
  random.fill_uniform(pools.values());
  normalise_pools(pools, pools);
  parameters_ = {random.normal_matrix(256, 100, 0.1F),
                 pools,
                 random.normal_matrix(100, 100, 0.05F),
                 Matrix(1, 256, 2),
                 Matrix(1, 100, -2),
                 Matrix(1, 100),
                 Matrix(1, 1, 1)};
  for (int i = 0; i < tile_count(128); ++i) {
    BatchTile& tile = tiles_.emplace_back(std::make_unique<McrbmEnergy>(parameters_));
    random.fill_normal(tile.samples.position.values());
    tile.samples.refresh(*tile.energy);
  }
}

std::int64_t McrbmLeapfrogLoop::run() {
  constexpr int kSteps = 20;
  parallel_for(static_cast<int>(tiles_.size()), [&](int index, int /*worker*/) {
    BatchTile& tile = tiles_[index];
    Random random(0, "mcrbm loop step", iteration_, index);
    tile.hmc.transition(*tile.energy, tile.samples, Lanes(0.05F), kSteps, random);
  });
  ++iteration_;
  return std::ssize(tiles_) * kLanes * kSteps;
}

}  // namespace patchscope
