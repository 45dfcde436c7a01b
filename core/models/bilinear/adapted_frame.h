#pragma once

#include <vector>

#include "core/models/bilinear/parameters.h"
#include "core/models/bilinear/scale_coordinates.h"

namespace patchscope::bilinear {

/// Φ, as the adapted coordinates see it. An overcomplete Φ is completed to a square matrix by rows
/// that span its null space, whose observations are missing.
struct BasisFrame {
  Matrix phi;
  Matrix unmix;              ///< Φ⁺, (M, L)
  Matrix row_space;          ///< Orthonormal rows that span Φ's, if M > L.
  Matrix gram;               ///< ΦᵀΦ of the completed Φ, scaled to a unit diagonal.
  std::vector<float> noise;  ///< s: the deviation of each coefficient's noise, given the others.
  float sigma = 0;
  float power = 0;  ///< ‖Φ‖²
  double log_normaliser = 0;

  int missing() const { return std::max(0, phi.cols() - phi.rows()); }
};

/// Θ and Ψ, with the norms of Θ's rows moved into Ψ, so that f = Θc has unit variances.
struct CouplingFrame {
  Matrix theta;
  Matrix psi;
  Matrix precision;  ///< (ΘΘᵀ)⁻¹
  double log_normaliser = 0;
};

/// What AdaptedPosterior needs of the parameters, computed once for all threads.
struct AdaptedFrame {
  /// Throws Diverged if Φ lacks full rank, or ΘΘᵀ or Ω is singular.
  explicit AdaptedFrame(const Parameters& parameters);

  BasisFrame basis;
  CouplingFrame coupling;
  Prior prior;
  ScaleCoordinates scales;
};

}  // namespace patchscope::bilinear
