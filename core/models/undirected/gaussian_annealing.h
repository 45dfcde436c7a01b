#pragma once

#include "core/models/undirected/radial_annealing.h"
#include "core/numeric/mean_and_error.h"
#include "core/numeric/random.h"

namespace patchscope {

/// Plain annealing from N(0, σ²I). One sphere can hold two modes that HMC cannot cross between: a
/// narrow one where the covariance units are on, and a broad one where they are off. An outward run
/// stays in the first, and this in the second.
class GaussianRun {
 public:
  /// Its length follows that of `radial`.
  GaussianRun(RadialTarget target, float sigma, const RadialEstimate& radial, std::uint64_t seed,
              const Progress& progress = {});

  /// The mass of this run's mode that `radial` missed, over all that it found.
  MeanAndError missed_mass(const RadialEstimate& radial) const;
  void add_missed_mass(RadialEstimate& radial) const;
  /// Moves as large a share of the (N, L) samples to that mode.
  void add_missed_samples(const RadialEstimate& outward, Matrix& samples, std::uint64_t seed,
                          const Progress& progress = {}) const;
  /// A row in the outward run's deepest mode, unless there is a sign of a mode that both runs
  /// missed: chains that start between theirs, or at `patches`, come to rest where neither went.
  std::optional<Matrix> narrow_start(const RadialEstimate& outward, const Matrix& patches,
                                     std::uint64_t seed, const Progress& progress = {}) const;

 private:
  /// For each chain, its estimate of the mass of this run's mode, over all that `radial` found.
  std::vector<double> mass_ratios(const RadialEstimate& radial) const;
  /// How many chains from these directions stay outside both modes, on this run's spheres.
  int count_strays(const RadialEstimate& outward, const Tile& starts, const Random& random,
                   const Progress& progress) const;
  /// The row with the least excess(), of a tile's worth that lie on this run's spheres.
  int lowest_energy(const Matrix& points) const;
  /// F, less the Gaussian's own energy.
  float excess(float radius, float energy) const;

  RadialTarget target_;
  float sigma_;
  // Where each chain ended.
  Matrix points_;
  std::vector<float> radii_;
  std::vector<float> excesses_;
  std::vector<double> log_weights_;  ///< Each estimates the log mass of the mode.
  EnergyRange mode_;                 ///< The excess() of most of the chains.
};

}  // namespace patchscope
