#pragma once

#include "core/models/mcrbm/mcrbm_energy.h"
#include "core/models/undirected/undirected_model.h"

namespace patchscope {

struct RbmVariant {
  const char* kind;
  const char* title;
  bool has_covariance_units;
  bool has_mean_units;
};
inline constexpr RbmVariant kMcrbm{"mcrbm", "mcRBM", true, true};
inline constexpr RbmVariant kCrbm{"crbm", "cRBM", true, false};
inline constexpr RbmVariant kGrbm{"grbm", "Gaussian RBM", false, true};

/// The mean and covariance RBM of Ranzato and Hinton (2010), or a variant with one type of unit.
class McrbmModel final : public UndirectedModel, public Groups, public Reconstructor {
 public:
  /// `sheet_columns` is above 0 if the factors lie on a topographic sheet.
  McrbmModel(const RbmVariant& variant, Parameters parameters, int sheet_columns = 0,
             std::optional<LearnedContrast> contrast = {}, float epsilon = kPaperEpsilon)
      : UndirectedModel(std::move(parameters), std::move(contrast)),
        variant_(variant),
        sheet_columns_(sheet_columns),
        epsilon_(epsilon) {}
  /// Throws InputError.
  static ModelPtr load(const RbmVariant& variant, const Record& record);

  std::string kind() const override { return variant_.kind; }
  int dimension() const override { return array(Mcrbm::kBv).cols(); }
  Record record() const override;
  std::unique_ptr<FreeEnergy> free_energy() const override;

  Summary summary() const override;
  std::vector<FilterBank> banks() const override;
  std::vector<Grouping> groupings() const override;
  std::optional<PriorCurve> prior_curve() const override;

  std::vector<LatentBlock> latents() const override;
  /// The probabilities of the covariance units, and then of the mean units.
  Matrix encode(const Matrix& data, Encoding encoding, const Progress& progress) const override;
  Matrix decode(const Matrix& codes, const Matrix& data) const override;

  std::vector<Reconstruction> reconstructions(const Matrix& patch,
                                              std::uint64_t seed) const override;
  std::optional<Matrix> inferred_covariance(const Matrix& patch) const override;

 private:
  const Matrix& array(Mcrbm::Array which) const { return parameters()[which]; }
  int factor_count() const { return array(Mcrbm::kC).rows(); }
  int covariance_count() const { return array(Mcrbm::kP).rows(); }
  int mean_count() const { return array(Mcrbm::kW).rows(); }
  /// How many of the mean units stand for the colour axes.
  int colour_count() const {
    return contrast() ? std::min(contrast()->axes().rows(), mean_count()) : 0;
  }
  float sigma() const { return array(Mcrbm::kSigma)(0, 0); }

  std::optional<double> outer_radius() const override;
  std::optional<float> gaussian_width() const override;
  Matrix mode_directions() const override;

  // With ‖v‖ in y fixed at the patch's, v given the hidden units is N(Σ · drive, Σ).
  /// W h_m + b_v, a row for each row of `codes`.
  Matrix drive(const Matrix& codes) const;
  /// With a learned contrast, the part of each patch along the colour axes. Otherwise zeros.
  Matrix colours(const Matrix& codes, const Matrix& data) const;
  /// Σ, the inverse of C diag(P h_c) Cᵀ / (‖v‖²/L + ε) + I/σ². With a learned contrast, 1/σ² is
  /// replaced by the number that gives v the patch's norm on average.
  Matrix covariance(std::span<const float> code, std::span<const float> patch) const;

  RbmVariant variant_;
  int sheet_columns_;
  float epsilon_;
};

}  // namespace patchscope
