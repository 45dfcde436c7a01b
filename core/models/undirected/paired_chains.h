#pragma once

#include "core/models/undirected/negative_phase.h"

namespace patchscope {

/// The chains of a model with a learned contrast, whose F must fit only the directions. Each chain
/// is held on the sphere of one patch of the batch. The batch is sorted by contrast, so a chain's
/// radius changes little from one update to the next.
class PairedChains final : public NegativePhase {
 public:
  PairedChains(int dimension, int tiles);

  void move(int index, BatchTile& tile, const LearningOptions& options, std::int64_t iteration,
            Random& random, const Progress& progress) override;
  void commit(std::span<const BatchTile> batch, const LearningOptions& options) override;
  double step_size() const override { return typical_step_; }

  void save(Record& state) const override;
  void restore(const Record& state) override;

 private:
  Matrix positions_;  ///< The tiles of z, one below another. Zeros before the first update.
  Matrix steps_;      ///< (tiles, kLanes)
  double typical_step_ = 0;
};

}  // namespace patchscope
