#pragma once

#include <utility>
#include <vector>

#include "core/numeric/random.h"
#include "core/numeric/tile.h"

namespace patchscope::bilinear {

/// A mixture of Gaussians with full covariances, in a few dimensions. Samples are columns.
class GaussianMixture {
 public:
  /// `components` has one a row: its weight, its mean, and its covariance row by row. Throws
  /// InputError.
  static GaussianMixture load(const Matrix& components, int dimension);
  /// Overlapping components that sum to nearly N(0, covariance), as a start for EM.
  static GaussianMixture near_normal(int count, const Matrix& covariance);

  const Matrix& components() const { return components_; }
  int count() const { return components_.rows(); }
  float weight(int c) const { return components_(c, 0); }
  /// As a row.
  Matrix mean(int c) const { return components_.block(c, 1, 1, dimension_); }
  /// A factor of the covariance.
  Matrix root(int c) const;

  Matrix draw(int count, Random& random) const;
  /// −log density − ½ dimension · log 2π, and its gradient.
  std::pair<Lanes, Tile> energy(const Tile& x) const;
  /// A step of online EM, in which the samples replace a fraction of the sufficient
  /// statistics. Throws Diverged.
  GaussianMixture updated(const Matrix& samples, float fraction) const;

 private:
  /// Throws Diverged unless every covariance is positive definite.
  GaussianMixture(Matrix components, int dimension);

  Matrix covariance(int c) const;
  /// (components, kLanes). Writes the energy, and each component's Σ⁻¹(x − μ) one below another.
  Matrix responsibilities(const Tile& x, Lanes& energy, Tile& pulls) const;

  Matrix components_;
  int dimension_;
  // These two multiply x with a 1 below it.
  Matrix precisions_;    // Each component's Σ⁻¹ beside −Σ⁻¹μ, one below another.
  Matrix linear_terms_;  // Each component's log density, less −½ xᵀΣ⁻¹(x − μ).
};

}  // namespace patchscope::bilinear
