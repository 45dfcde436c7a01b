#pragma once

#include "core/models/estimate.h"
#include "core/models/model.h"

// What a model may offer. Pages and subcommands ask for one of these with Model::offers() or
// Model::as(), and never for the kind of model.

namespace patchscope {

class Energy;

class Scorer : public virtual Model {
 public:
  static constexpr std::string_view kOffers = "likelihood";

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
};

enum class Encoding { mode, mean };

/// `codes` is (N, F), as encode() returns it.
class Encoder : public virtual Model {
 public:
  static constexpr std::string_view kOffers = "features";

  virtual std::vector<LatentBlock> latents() const = 0;
  /// The features: the latents' posterior mode or mean, or the hidden units' probabilities.
  virtual Matrix encode(const Matrix& data, Encoding encoding = Encoding::mode,
                        const Progress& progress = {}) const = 0;
  /// The mean of x given the codes. `data` is where they came from, for a model that holds the
  /// contrast apart.
  virtual Matrix decode(const Matrix& codes, const Matrix& data) const = 0;
  /// Codes drawn from the model.
  virtual Matrix sample_codes(int count, std::uint64_t seed) const;
};

/// For a model whose patch is a noisy sum of features.
class VariationalEncoder : public virtual Model {
 public:
  static constexpr std::string_view kOffers = "variational features";

  /// The positive parts of the coefficients, their negative parts, and then their scales. They are
  /// inferred as if the noise had the deviation `sigma`, or the model's own if that is 0.
  virtual Matrix variational_codes(const Matrix& data, float sigma,
                                   const Progress& progress = {}) const = 0;
};

/// `grouping` is an index into Model::groupings(). The defaults suit any model.
class Groups : public virtual Model {
 public:
  static constexpr std::string_view kOffers = "groups";

  /// (N, groups): how strongly each patch drives each group. It is quick, and by default the
  /// root of the members' weighted squared activations.
  virtual Matrix group_activity(int grouping, const Matrix& data) const;
  /// (groups, L): what each group adds to one patch, given as a single row. By default, its
  /// members' vectors times their activations and their fractions of the weight.
  virtual Matrix contributions(int grouping, const Matrix& code, const Matrix& patch) const;
  /// (count, L) samples with one group switched on. By default, the samples that drive it most.
  virtual Matrix sample_group(int grouping, int group, int count, std::uint64_t seed,
                              const Progress& progress = {}) const;
  /// The same model without a coupling whose weight must be judged against chance, or null.
  virtual ModelPtr uncoupled(int /*grouping*/) const { return nullptr; }
};

/// For a model in which x is Gaussian given the hidden units. `patch` is a single row.
class Reconstructor : public virtual Model {
 public:
  static constexpr std::string_view kOffers = "reconstructions from hidden units";

  virtual std::vector<Reconstruction> reconstructions(const Matrix& patch,
                                                      std::uint64_t seed) const = 0;
  /// (L, L): the covariance that the hidden units infer, if they affect it. Its product with a mean
  /// image spreads that image over the patch's regions.
  virtual std::optional<Matrix> inferred_covariance(const Matrix& patch) const = 0;
};

}  // namespace patchscope
