#pragma once

#include <vector>

#include "core/numeric/tile.h"
#include "core/sampling/energy.h"

namespace patchscope {

/// p(x) = Σₖ Σₛ πₖₛ N(x; μ, τₖₛ Σₖ): K components, each a mixture of S scales of one covariance.
/// K = 1 is a Gaussian scale mixture, and K = S = 1 a Gaussian.
struct ScaleMixture {
  struct Component {
    /// Throws InputError unless `covariance` is symmetric and positive definite.
    explicit Component(Matrix covariance);
    Component() = default;

    Matrix covariance;  ///< Σ, (L, L).
    Matrix root;        ///< Lower triangular, with root rootᵀ = Σ.
    Matrix whitener;    ///< The inverse of root.
    double log_determinant = 0;
  };

  std::vector<float> mean;  ///< μ, (L).
  std::vector<Component> components;
  Matrix scales;   ///< τ, (K, S).
  Matrix weights;  ///< π, (K, S), with a sum of 1.

  int dimension() const { return static_cast<int>(mean.size()); }
};

/// −log p(x), and the posterior over (k, s), for a tile of patches. Each thread needs its own, and
/// the mixture must outlive it.
class MixturePosterior final : public Energy {
 public:
  explicit MixturePosterior(const ScaleMixture& mixture);

  void infer(const Tile& patches);

  const Lanes& log_density() const { return log_density_; }
  /// p(k, s | x).
  const float* responsibility(int k, int s) const;
  /// (x − μ)ᵀ Σₖ⁻¹ (x − μ).
  const float* distance(int k) const { return lanes(distances_, k); }
  /// p(k | x).
  Lanes membership(int k) const;
  /// Σₛ p(k, s | x) / τₖₛ: the weight of a patch in the covariance of component k.
  Lanes precision(int k) const;

  int dimension() const override { return mixture_.dimension(); }
  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override;

 private:
  void whiten(int k);
  void normalise();

  const ScaleMixture& mixture_;
  Matrix log_peaks_;  ///< (K, S): the log of each weighted Gaussian at its mean.
  Tile centred_;
  Tile white_;
  Tile distances_;
  Tile posterior_;
  Lanes log_density_;
};

}  // namespace patchscope
