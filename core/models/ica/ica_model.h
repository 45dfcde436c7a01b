#pragma once

#include "core/models/capabilities.h"
#include "core/models/ica/pooled_density.h"

namespace patchscope {

/// Which responses share an amplitude.
struct IcaLayout {
  enum class Kind { ica, isa, tica };

  /// The most nearly square torus that holds this many responses.
  static int usual_columns(int dimension);
  /// H, as PooledDensity takes it.
  Matrix pooling(int dimension) const;

  Kind kind = Kind::ica;
  int subspace_size = 1;  ///< For ISA.
  int columns = 0;        ///< For topographic ICA, as is the radius.
  int radius = 0;
};

/// Independent component analysis, independent subspace analysis and topographic ICA: a square W,
/// whose responses y = Wᵀx have a PooledDensity.
class IcaModel final : public Scorer, public Encoder, public Groups {
 public:
  static std::string name_of(IcaLayout::Kind kind);
  static std::string title_of(IcaLayout::Kind kind);

  /// `filters` is Wᵀ, one filter a row. Throws InputError if it is singular.
  IcaModel(const IcaLayout& layout, Matrix filters, float alpha, float epsilon);
  /// Throws InputError.
  static std::shared_ptr<const IcaModel> load(IcaLayout::Kind kind, const Record& record);

  std::string kind() const override { return name_of(layout_.kind); }
  int dimension() const override { return filters_.rows(); }
  Record record() const override;

  Summary summary() const override;
  std::vector<FilterBank> banks() const override;
  std::vector<Grouping> groupings() const override;
  std::optional<PriorCurve> prior_curve() const override;
  /// The responses, which are the basis functions' coefficients.
  Matrix activations(int bank, const Matrix& data) const override;
  Matrix sample(int count, std::uint64_t seed, const Progress& progress) const override;

  Estimate log_likelihood(const Matrix& data, const Annealing& annealing,
                          const Progress& progress) const override;
  std::optional<Estimate> cross_check(const Matrix& data, const Annealing& annealing,
                                      const Progress& progress) const override;
  std::unique_ptr<Energy> joint_energy() const override;

  std::vector<LatentBlock> latents() const override;
  /// The responses and, where they are pooled, the groups' amplitudes.
  Matrix encode(const Matrix& data, Encoding encoding, const Progress& progress) const override;
  Matrix decode(const Matrix& codes, const Matrix& data) const override;

 private:
  bool pools() const { return layout_.kind != IcaLayout::Kind::ica; }
  Estimate scored(const Matrix& data, double log_normaliser, const Progress& progress) const;
  Estimate annealed(const Matrix& data, const Annealing& annealing, Direction direction,
                    const Progress& progress) const;

  IcaLayout layout_;
  Matrix filters_;
  Matrix basis_;  // W⁻¹, one basis function a row.
  double log_determinant_;
  PooledDensity density_;
};

}  // namespace patchscope
