#pragma once

#include "core/models/bilinear/priors/prior.h"
#include "core/numeric/tile_weights.h"

namespace patchscope::bilinear {

/// The Gaussian N(0, ΩΩᵀ) that the correlated priors put on logarithms u, and how it learns.
struct LogCovariance {
  static std::vector<Setting> settings();
  /// These throw InputError.
  static LogCovariance load(const Record& record, int size);
  static LogCovariance start(const Settings& settings, const PriorStart& start,
                             bool about_mean = false);

  /// The M-step, for samples u of shape (K, count). Throws Diverged.
  LogCovariance updated(const Matrix& u, float fraction) const;

  Matrix omega;
  float learning_rate = 0;
  float held_spread = 0;    ///< The deviation of each u, or 0 to learn it.
  bool about_mean = false;  ///< The held spread is that of u about its own mean.
};

/// For log d = u ~ N(0, ΩΩᵀ): u = B w, where BBᵀ = ((ΩΩᵀ)⁻¹ + diag(information))⁻¹ is about the
/// posterior covariance.
class CorrelatedCoordinates : public ScaleCoordinates {
 public:
  /// Throws Diverged if Ω is singular.
  CorrelatedCoordinates(const Matrix& omega, const std::vector<float>& information);

  void expand(const float* w, float* u, float* d, Precision precision) const override;
  void compress(float* d, float* w) const override;
  void pull_back(const ScaleValues& at, float* by_d, float* by_w, Lanes* energy) const override;
  std::optional<double> log_normaliser() const override { return log_normaliser_; }

 protected:
  const Matrix& precision() const { return precision_; }
  /// Bᵀ, which takes a gradient in u to one in w.
  const Matrix& gradient_map() const { return transposed_.values(); }

 private:
  SeparableCoordinates logarithms_;
  Matrix precision_;  // (ΩΩᵀ)⁻¹
  TileWeights map_;   // B
  TileWeights transposed_;
  Matrix inverse_;
  double log_normaliser_ = 0;
};

}  // namespace patchscope::bilinear
