#pragma once

#include <optional>
#include <span>

#include "core/experiment/pooling/conditions.h"

// The numbers by which runs are compared, and their means over seeds.

namespace patchscope {

inline constexpr char kLikelihoodScore[] = "log_likelihood";
inline constexpr char kPixelLikelihoodScore[] = "log_likelihood_pixels";

struct Score {
  std::string id;     ///< For files: "coherence_psi_orientation".
  std::string title;  ///< For people: "Coherence of Ψ in orientation".
  double value = 0;
};

/// Fits Gabor functions and measures each grouping's coherence, for Run::extras. It takes about a
/// second. The record has no scores if the model has no groups.
std::shared_ptr<const Record> coherence_extra(const Run& run, const Progress& progress = {});
bool has_coherence(const Run& run);
/// Whether it can be scored on held-out patches, and has not been since it last changed.
bool wants_evaluation(const Run& run);

/// What is stored with the run and is true of its latest model: the likelihood, coherence and
/// accuracy.
std::vector<Score> stored_scores(const Run& run);

/// One score over the seeds of a condition.
struct Pooled {
  std::string id;
  std::string title;
  std::vector<double> values;

  double mean() const;
  /// The sample standard deviation, which is NaN for a single value.
  double deviation() const;
  /// "−92.31 ± 0.12", or the value alone if there is one.
  std::string text(int decimals) const;
};

std::vector<Pooled> pooled_scores(const Condition& condition);
/// Null if there is none.
const Pooled* find_score(const std::vector<Pooled>& scores, std::string_view id);

}  // namespace patchscope
