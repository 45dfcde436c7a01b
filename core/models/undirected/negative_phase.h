#pragma once

#include <span>

#include "core/base/progress.h"
#include "core/models/record.h"
#include "core/models/undirected/batch_tile.h"
#include "core/models/undirected/learning_options.h"

namespace patchscope {

/// The Markov chains that supply the model's samples for the gradient.
class NegativePhase {
 public:
  virtual ~NegativePhase() = default;

  /// Fills `tile.samples`, as the last evaluation of `tile.energy`, and `tile.acceptance`. Tiles
  /// may move in parallel, and nothing here changes until commit().
  virtual void move(int index, BatchTile& tile, const LearningOptions& options,
                    std::int64_t iteration, Random& random, const Progress& progress) = 0;
  /// After all the tiles have moved: sets their weights, which by default are equal.
  virtual void weigh(std::span<BatchTile> tiles) {
    for (BatchTile& tile : tiles) tile.weights = Lanes(1.F / (kLanes * tiles.size()));
  }
  /// Keeps the chains for the next update, and adapts the step size.
  virtual void commit(std::span<const BatchTile> tiles, const LearningOptions& options) = 0;

  /// Of the leapfrog, for a typical chain, in the units of x.
  virtual double step_size() const = 0;

  virtual void save(Record& state) const = 0;
  virtual void restore(const Record& state) = 0;
};

}  // namespace patchscope
