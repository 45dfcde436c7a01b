#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/models/capabilities.h"

namespace patchscope {

struct EvaluationOptions {
  /// A fixed Annealing::effort. At 0 the annealing is lengthened until the estimate settles.
  double effort = 0;
  /// The lengthening gives up here, which bounds the cost.
  double max_effort = 16;
  /// In nats: how far apart two estimates may lie and still agree.
  double tolerance = 0.3;
  bool cross_check = true;
  std::uint64_t seed = 0;
};

/// The same mean log-likelihood by an independent route.
struct CrossCheck {
  double log_likelihood = 0;
  double estimator_error = 0;
  Bias bias = Bias::none;
  std::string method;
  bool agrees = false;
};

/// A held-out log-likelihood, in nats per patch in the whitened space, and how far to trust it.
struct Evaluation {
  std::vector<double> per_item;
  double log_likelihood = 0;  ///< The mean of per_item.
  double standard_error = 0;  ///< Of that mean, over patches.
  int dimension = 0;

  // As in Estimate.
  double estimator_error = 0;
  Bias bias = Bias::none;
  double effective_sample_size = 0;
  int chains = 0;
  std::string method;

  double effort = 0;
  /// How far the mean moved when the annealing was last lengthened, if it was.
  std::optional<double> last_change;
  std::optional<CrossCheck> cross_check;
  /// Exact, or steady under longer annealing and not contradicted by the cross-check.
  bool settled = false;
  std::string verdict;  ///< A plain sentence or two on how far to trust the figure.

  bool exact() const { return bias == Bias::none; }
};

/// The one likelihood for every model: exact where a closed form exists, and otherwise annealed.
/// `data` is (N, L), whitened. Throws InputError if it is empty or of another dimension.
Evaluation evaluate(const Model& model, const Matrix& data, const EvaluationOptions& options = {},
                    const Progress& progress = {});

enum class LikelihoodUnit { nats_per_patch, bits_per_dimension };

/// Converts a log-likelihood, a difference or an error from nats per patch. The sign is kept.
double in_unit(double nats, LikelihoodUnit unit, int dimension);
/// "nats per patch" or "bits per dimension".
std::string_view unit_name(LikelihoodUnit unit);
/// "none", "understates" or "overstates".
std::string_view bias_name(Bias bias);

}  // namespace patchscope
