#pragma once

#include <vector>

#include "core/numeric/tile.h"

namespace patchscope::bilinear_mixture {

/// One bilinear model of the mixture, over a patch u in orthonormal coordinates of the pixels:
///
///   u = Φ (c ⊙ Ψd),  c ~ N(0, I),  d = √τ eⱼ,  1/τ ~ Gamma(νⱼ/2, rate νⱼ/2)
///
/// So d switches on one group j, and given j the coefficients Φᵀu follow Student's t.
struct Component {
  Matrix phi;                  ///< (L, L), orthonormal, one feature a row.
  Matrix psi;                  ///< (J, L), above 0, one group a row.
  std::vector<float> weights;  ///< p(k, j). Those of all the components add up to 1.
  std::vector<float> nu;       ///< (J)

  int groups() const { return psi.rows(); }
  int dimension() const { return psi.cols(); }
  float weight() const;
};

/// A component with the constants of its density. It never changes.
struct Density : Component {
  /// `added_variance` is that of white noise that every patch is taken to have on top.
  explicit Density(Component component, float added_variance = 0);

  /// (J, L + 1). Times the squared coefficients and a 1, it gives 1 + (Mahalanobis distance)² / ν.
  Matrix precisions;
  std::vector<float> exponents;  ///< −(ν + L) / 2
  std::vector<float> log_peaks;  ///< log p(k, j, u = 0)
};

/// What one component makes of a tile of patches. Each thread needs its own.
struct GroupPosterior {
  GroupPosterior(int dimension, int groups);

  /// Returns log p(k, u).
  Lanes infer(const Density& density, const Tile& patches);
  /// Follows infer(). Fills in the last two tiles, with each patch weighted by `membership`, and
  /// weights `probabilities` in the same way.
  void weigh(const Density& density, const Lanes& membership);

  Tile coefficients;      ///< Φᵀu, and a last row of ones.
  Tile squares;           ///< Of those.
  Tile distances;         ///< (J): 1 + (Mahalanobis distance)² / ν.
  Tile probabilities;     ///< (J): p(j | k, u).
  Tile inverse_contrast;  ///< (J): ν p(k, j | u) E[1/τ].
  Tile slopes;            ///< (L + 1): this component's part of ∂ −log p(u) / ∂ coefficients.
};

/// The posterior over the components, for a tile of patches. Each thread needs its own, and the
/// densities must outlive it.
class ComponentPosterior {
 public:
  explicit ComponentPosterior(const std::vector<Density>& densities);

  /// Returns log p(u).
  Lanes infer(const Tile& patches);
  /// p(k | u).
  Lanes membership(int k) const;
  const Tile& memberships() const { return memberships_; }
  /// Follows infer() on the same patches. Writes ∂ −log p(u) / ∂u.
  void gradient(const Tile& patches, Tile& out);

 private:
  const std::vector<Density>& densities_;
  GroupPosterior groups_;
  Tile memberships_;
};

}  // namespace patchscope::bilinear_mixture
