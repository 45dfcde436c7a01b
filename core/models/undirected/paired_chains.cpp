#include "core/models/undirected/paired_chains.h"

#include <algorithm>
#include <cmath>

#include "core/models/undirected/sphere_moves.h"
#include "core/numeric/lane_math.h"

namespace patchscope {

PairedChains::PairedChains(int dimension, int tiles)
    : positions_(tiles * dimension, kLanes), steps_(tiles, kLanes, kInitialSphereStep) {}

void PairedChains::move(int index, BatchTile& tile, const LearningOptions& options,
                        std::int64_t /*iteration*/, Random& random, const Progress& progress) {
  const Tile& patches = tile.patches.position;
  tile.sphere.radii = lane_dots(patches, patches);
  for (float& radius : tile.sphere.radii) radius = std::sqrt(radius);

  Tile& position = tile.chains.position;
  const bool started = positions_(0, 0) != 0;
  if (started && options.rule != LearningRule::cd) {
    std::copy_n(lanes(positions_, index * position.rows()), position.size(), position.data());
  } else {
    random.fill_normal(position.values());
    aim_at(patches, position);
  }
  tile.chains.refresh(tile.sphere);
  Lanes steps;
  std::ranges::copy(steps_.row(index), steps.begin());
  sample_spheres(tile, steps, options, random, progress);
}

void PairedChains::commit(std::span<const BatchTile> batch, const LearningOptions& options) {
  double log_steps = 0;
  for (int index = 0; const BatchTile& tile : batch) {
    positions_.set_block(index * tile.chains.position.rows(), 0, tile.chains.position);
    const std::span<float> steps = steps_.row(index++);
    adapt_sphere_steps(steps, tile, options);
    for (int lane = 0; lane < kLanes; ++lane) {
      log_steps += std::log(steps[lane] * tile.sphere.radii[lane] + 1e-20);
    }
  }
  // z is about √L long.
  typical_step_ = std::exp(log_steps / steps_.size()) / std::sqrt(positions_.rows() / batch.size());
}

void PairedChains::save(Record& state) const {
  state.matrices["paired_chains"] = positions_;
  state.matrices["paired_steps"] = steps_;
}

void PairedChains::restore(const Record& state) {
  positions_ = state.matrix("paired_chains", positions_.rows(), kLanes);
  steps_ = state.matrix("paired_steps", steps_.rows(), kLanes);
}

}  // namespace patchscope
