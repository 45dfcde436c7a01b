#pragma once

#include "core/models/undirected/negative_phase.h"

namespace patchscope {

/// Ranzato and Hinton's sampler: plain HMC with one adaptive step size. The chains start from the
/// batch for contrastive divergence, and otherwise persist.
class FreeChains final : public NegativePhase {
 public:
  FreeChains(int dimension, int tiles) : positions_(tiles * dimension, kLanes) {}

  void move(int index, BatchTile& tile, const LearningOptions& options, std::int64_t iteration,
            Random& random, const Progress& progress) override;
  void commit(std::span<const BatchTile> tiles, const LearningOptions& options) override;
  double step_size() const override { return step_; }

  void save(Record& state) const override;
  void restore(const Record& state) override;

 private:
  static constexpr double kInitialStep = 0.01;

  Matrix positions_;  ///< The tiles, one below another.
  bool started_ = false;
  double step_ = kInitialStep;
  double rejection_ = 0;  ///< A running mean.
};

}  // namespace patchscope
