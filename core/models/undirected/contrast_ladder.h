#pragma once

#include "core/models/undirected/contrast_strata.h"
#include "core/models/undirected/negative_phase.h"

namespace patchscope {

/// Persistent chains that cover every contrast. Each is held on a sphere ‖x‖ = r, one rung of a
/// replica-exchange ladder that extends past the data at both ends. A chain is weighted by the
/// model's mass on its rung, found by integrating d log Z(r) / d log r = L − ⟨∂F/∂ log r⟩.
class ContrastLadder final : public NegativePhase {
 public:
  /// Some of the patches must differ from 0.
  ContrastLadder(const ContrastStrata& strata, int tiles, std::uint64_t seed);

  void move(int index, BatchTile& tile, const LearningOptions& options, std::int64_t iteration,
            Random& random, const Progress& progress) override;
  void weigh(std::span<BatchTile> batch) override;
  void commit(std::span<const BatchTile> batch, const LearningOptions& options) override;
  double step_size() const override;

  void save(Record& state) const override;
  void restore(const Record& state) override;

 private:
  /// Each is (tiles, kLanes). Rung i is lane i / tiles of tile i % tiles, so that every tile spans
  /// the whole ladder.
  struct Slopes {
    Matrix mean;  ///< The running estimate of ⟨∂F/∂ log r⟩.
    Matrix last;  ///< ∂F/∂ log r of the chain itself.
  };

  int tiles() const { return radii_.rows(); }
  float on_rung(const Matrix& values, int rung) const {
    return values(rung % tiles(), rung / tiles());
  }

  int dimension_;
  Matrix radii_;
  Matrix steps_;
  Matrix positions_;  ///< The tiles of z, one below another.
  Slopes slopes_;
  Slopes next_slopes_;
  std::vector<double> weights_;  ///< Scratch, by rung.
};

}  // namespace patchscope
