#include "core/models/undirected/free_chains.h"

#include <algorithm>
#include <numeric>

#include "core/models/undirected/tile_math.h"

namespace patchscope {

void FreeChains::move(int index, BatchTile& tile, const LearningOptions& options,
                      std::int64_t /*iteration*/, Random& random, const Progress& progress) {
  const bool persistent = started_ && options.rule != LearningRule::cd;
  Lanes restarted;
  Lanes kept;
  random.fill_uniform(restarted);
  for (int lane = 0; lane < kLanes; ++lane) {
    restarted[lane] = !persistent || restarted[lane] < options.restart_fraction ? 1 : 0;
    kept[lane] = 1 - restarted[lane];
  }
  Tile& position = tile.samples.position;
  std::copy_n(lanes(positions_, index * position.rows()), position.size(), position.data());
  combine_lanes(position, kept, tile.patches.position, restarted, position);
  tile.samples.refresh(*tile.energy);
  for (int i = 0; i < options.transitions; ++i) {
    progress.check();
    tile.acceptance = tile.hmc.transition(*tile.energy, tile.samples, Lanes(step_),
                                          options.leapfrog_steps, random);
  }
  tile.samples.refresh(*tile.energy);
}

void FreeChains::commit(std::span<const BatchTile> tiles, const LearningOptions& options) {
  constexpr double kSmoothing = 0.1;
  constexpr double kStepGrowth = 1.01;
  constexpr double kStepShrinkage = 0.99;
  constexpr double kShortestStep = 0.001;
  constexpr double kLongestStep = 0.25;
  double accepted = 0;
  int first_row = 0;
  for (const BatchTile& tile : tiles) {
    accepted += std::accumulate(tile.acceptance.begin(), tile.acceptance.end(), 0.0);
    positions_.set_block(first_row, 0, tile.samples.position);
    first_row += tile.samples.position.rows();
  }
  started_ = true;
  rejection_ += kSmoothing * (1 - accepted / (kLanes * tiles.size()) - rejection_);
  step_ *= rejection_ < options.target_rejection ? kStepGrowth : kStepShrinkage;
  step_ = std::clamp(step_, kShortestStep, kLongestStep);
}

void FreeChains::save(Record& state) const {
  state.matrices["free_chains"] = positions_;
  state.attributes.set("free_started", started_);
  state.attributes.set("free_step", step_).set("free_rejection", rejection_);
}

void FreeChains::restore(const Record& state) {
  positions_ = state.matrix("free_chains", positions_.rows(), kLanes);
  started_ = state.attributes.flag("free_started");
  step_ = state.attributes.number("free_step");
  rejection_ = state.attributes.number("free_rejection");
}

}  // namespace patchscope
