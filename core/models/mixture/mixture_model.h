#pragma once

#include <mutex>

#include "core/models/capabilities.h"
#include "core/models/diagram.h"
#include "core/models/mixture/scale_mixture.h"

namespace patchscope {

struct MixtureVariant {
  const char* kind;
  const char* title;
  bool has_scales;      ///< Otherwise S = 1 and τ = 1.
  bool has_components;  ///< Otherwise K = 1.
};

/// The baselines `gaussian`, `gsm` and `mogsm`, whose likelihoods are exact.
class MixtureModel final : public Scorer, public Encoder, public Groups, public Diagrammed {
 public:
  MixtureModel(const MixtureVariant& variant, ScaleMixture mixture)
      : variant_(variant), mixture_(std::move(mixture)) {}
  /// Throws InputError.
  static std::shared_ptr<const MixtureModel> load(const MixtureVariant& variant,
                                                  const Record& record);

  const ScaleMixture& mixture() const { return mixture_; }

  std::string kind() const override { return variant_.kind; }
  int dimension() const override { return mixture_.dimension(); }
  Record record() const override;

  Summary summary() const override;
  std::vector<FilterBank> banks() const override;
  std::vector<Grouping> groupings() const override;
  Diagram diagram(const Matrix& patch, const Matrix& code) const override;

  Matrix sample(int count, std::uint64_t seed, const Progress& progress) const override;
  Estimate log_likelihood(const Matrix& data, const Annealing& annealing,
                          const Progress& progress) const override;
  std::unique_ptr<Energy> joint_energy() const override;

  std::vector<LatentBlock> latents() const override;
  Matrix encode(const Matrix& data, Encoding encoding, const Progress& progress) const override;
  Matrix decode(const Matrix& codes, const Matrix& data) const override;
  Matrix group_activity(int grouping, const Matrix& data) const override;
  Matrix sample_group(int grouping, int group, int count, std::uint64_t seed,
                      const Progress& progress) const override;

 private:
  int component_count() const { return mixture_.weights.rows(); }
  int axes_each() const;
  const Matrix& axes() const;
  Matrix draw(const Matrix& weights, int count, std::uint64_t seed, const Progress& progress) const;
  /// Calls visit(posterior, first row, rows) for each tile of the data, on several threads.
  void infer(const Matrix& data, const Progress& progress,
             const std::function<void(const MixturePosterior&, int, int)>& visit) const;
  Matrix memberships(const Matrix& data, const Progress& progress) const;

  MixtureVariant variant_;
  ScaleMixture mixture_;
  mutable std::once_flag axes_found_;
  mutable Matrix axes_;
};

}  // namespace patchscope
