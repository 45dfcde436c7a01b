#pragma once

#include <vector>

#include "core/models/bilinear/parameters.h"
#include "core/models/bilinear/priors/scale_coordinates.h"

namespace patchscope::bilinear {

/// Φ, as the adapted coordinates see it. An overcomplete Φ is completed to a square matrix by rows
/// that span its null space, whose observations are missing.
struct BasisFrame {
  Matrix phi;
  Matrix unmix;              ///< Φ⁺, (M, L)
  TileWeights row_space;     ///< R: orthonormal rows that span Φ's, if M > L.
  TileWeights from_rows;     ///< −Rᵀ
  TileWeights gram;          ///< ΦᵀΦ of the completed Φ, scaled to a unit diagonal.
  std::vector<float> noise;  ///< s: the deviation of each coefficient's noise, given the others.
  float sigma = 0;
  float power = 0;  ///< ‖Φ‖²
  double log_normaliser = 0;

  int missing() const { return std::max(0, phi.cols() - phi.rows()); }
};

/// Θ and Ψ, with a scale moved from each row of Θ to Ψ, so that each f = Θc has unit variance given
/// the others.
struct CouplingFrame {
  Matrix theta;
  Matrix correlations;  ///< Of f.
  TileWeights psi;
  TileWeights psi_transposed;
  TileWeights precision;      ///< (ΘΘᵀ)⁻¹, whose diagonal is 1.
  std::vector<float> spread;  ///< The deviation of each f, which is 1 if it is not coupled.
  double log_normaliser = 0;
};

/// The Gaussian density of z at β = 0. Annealing is short if it is close to z's posterior.
struct BaseDensity {
  TileWeights precision;
  Matrix factor;  ///< Takes standard normal draws to this density.
};

/// What AdaptedPosterior needs of the parameters, computed once for all threads.
struct AdaptedFrame {
  /// Throws Diverged if Φ lacks full rank, or ΘΘᵀ or Ω is singular.
  explicit AdaptedFrame(const Parameters& parameters);

  /// Needed before any β below 1. Throws Diverged.
  void prepare_annealing();

  BasisFrame basis;
  CouplingFrame coupling;
  /// If M > L: the variance of a along a direction of Φ's null space, over ‖Φa‖².
  float null_variance = 0;
  std::optional<BaseDensity> base;
  PriorPtr prior;
  std::unique_ptr<ScaleCoordinates> scales;
};

}  // namespace patchscope::bilinear
