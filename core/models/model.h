#pragma once

#include <memory>
#include <optional>

#include "core/base/progress.h"
#include "core/models/description.h"
#include "core/models/estimate.h"
#include "core/models/record.h"

namespace patchscope {

class Energy;

enum class Encoding { mode, mean };

/// A density over whitened patches x ∈ ℝᴸ. It never changes, so any thread may use it.
/// `data` is always (N, L), and `codes` is (N, F), as encode() returns it. What has a default here
/// is optional: a model with no hidden structure describes none.
class Model {
 public:
  virtual ~Model() = default;

  virtual std::string kind() const = 0;
  virtual int dimension() const = 0;
  /// The run file's /model group, less its `kind` attribute.
  virtual Record record() const = 0;

  virtual Summary summary() const = 0;
  virtual std::vector<FilterBank> banks() const = 0;
  virtual std::vector<Grouping> groupings() const { return {}; }
  /// The same model without a coupling whose weight must be judged against chance, or null.
  virtual std::shared_ptr<const Model> uncoupled(int /*grouping*/) const { return nullptr; }
  virtual std::optional<PriorCurve> prior_curve() const { return std::nullopt; }

  /// (count, L). The same seed gives the same random draws, whatever the parameters.
  virtual Matrix sample(int count, std::uint64_t seed, const Progress& progress = {}) const = 0;

  virtual Estimate log_likelihood(const Matrix& data, const Annealing& annealing,
                                  const Progress& progress = {}) const = 0;
  /// The same quantity by an independent route.
  virtual std::optional<Estimate> cross_check(const Matrix& data, const Annealing& annealing,
                                              const Progress& progress) const;
  /// On `count` patches drawn from a directed model.
  virtual std::optional<Bounds> bounds(int count, const Annealing& annealing,
                                       const Progress& progress) const;
  /// −log p(x, h) over vectors that begin with x. The rest, if any, are latents h for which 0 is
  /// a fair start. The model must outlive the result.
  virtual std::unique_ptr<Energy> joint_energy() const = 0;

  virtual std::vector<LatentBlock> latents() const = 0;
  /// The features: the latents' posterior mode or mean, or the hidden units' probabilities.
  virtual Matrix encode(const Matrix& data, Encoding encoding = Encoding::mode,
                        const Progress& progress = {}) const = 0;
  /// The mean of x given the codes. `data` is where they came from, for a model that holds the
  /// contrast apart.
  virtual Matrix decode(const Matrix& codes, const Matrix& data) const = 0;
  /// Codes drawn from the model.
  virtual Matrix sample_codes(int count, std::uint64_t seed) const;
  /// (N, vectors): the coefficients of a basis, or the responses of filters. It is quick, and by
  /// default the dot products with the bank's vectors.
  virtual Matrix activations(int bank, const Matrix& data) const;

  /// (N, groups): how strongly each patch drives each group. It is quick, and by default the
  /// root of the members' weighted squared activations.
  virtual Matrix group_activity(int grouping, const Matrix& data) const;
  /// (groups, L): what each group adds to one patch, given as a single row. By default, its
  /// members' vectors times their activations and their shares of the weight.
  virtual Matrix contributions(int grouping, const Matrix& code, const Matrix& patch) const;
  /// (count, L) samples with one group switched on. By default, the samples that drive it most.
  virtual Matrix sample_group(int grouping, int group, int count, std::uint64_t seed,
                              const Progress& progress = {}) const;

  /// For one patch, given as a single row.
  virtual std::vector<Reconstruction> reconstructions(const Matrix& patch,
                                                      std::uint64_t seed) const;
  /// (L, L): the covariance that the hidden units infer from one patch. Its product with a mean
  /// image spreads that image over the patch's regions.
  virtual std::optional<Matrix> inferred_covariance(const Matrix& patch) const;
};

using ModelPtr = std::shared_ptr<const Model>;

}  // namespace patchscope
