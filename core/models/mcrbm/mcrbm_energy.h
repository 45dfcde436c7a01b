#pragma once

#include "core/models/mcrbm/pooling.h"
#include "core/models/undirected/free_energy.h"

namespace patchscope {

/// The arrays of an mcRBM's Parameters. C, P and W are held transposed, so that each filter and
/// each pool is a row. A cRBM has M = 0, and a Gaussian RBM has F = N = 0.
struct Mcrbm {
  enum Array {
    kC,      ///< (F, L)
    kP,      ///< (N, F), not negative.
    kW,      ///< (M, L)
    kBc,     ///< (1, N)
    kBm,     ///< (1, M)
    kBv,     ///< (1, L)
    kSigma,  ///< (1, 1)
    kArrays
  };
};

inline constexpr float kPaperEpsilon = 0.5F;

/// With y = Cᵀv / √(‖v‖²/L + ε),
///
///     F(v) = ‖v‖²/2σ² − b_vᵀv − Σ softplus(b_c − ½ Pᵀy²) − Σ softplus(Wᵀv + b_m).
class McrbmEnergy final : public FreeEnergy {
 public:
  explicit McrbmEnergy(const Parameters& parameters, float epsilon = kPaperEpsilon);

  void bind(const Parameters& parameters) override;
  int dimension() const override { return weighted_.rows(); }
  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override;
  void add_gradient(const Tile& position, const Lanes& weights, Parameters& gradient) override;

  /// The first half of evaluate(), which is enough for the hidden units.
  void infer(const Tile& position, Lanes* energy = nullptr, Precision precision = Precision::full);
  /// p(h = 1 | v).
  const Tile& covariance_units() const { return covariance_units_; }
  const Tile& mean_units() const { return mean_units_; }

 private:
  const Matrix& array(Mcrbm::Array which) const { return (*parameters_)[which]; }
  float sigma() const { return array(Mcrbm::kSigma)(0, 0); }

  float epsilon_;
  const Parameters* parameters_ = nullptr;
  BorrowedWeights filters_;       ///< Cᵀ
  BorrowedWeights mean_filters_;  ///< Wᵀ
  Pooling pooling_;
  Lanes squared_norms_;  ///< ‖v‖²
  Lanes normaliser_;     ///< 1 / (‖v‖²/L + ε)
  Tile responses_;       ///< Cᵀv, and then ∂F/∂(Cᵀv).
  Tile squares_;         ///< y²
  Tile gates_;           ///< P h_c
  Tile covariance_units_;
  Tile mean_units_;
  Tile weighted_;
};

}  // namespace patchscope
