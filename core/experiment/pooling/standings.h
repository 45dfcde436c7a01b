#pragma once

#include <optional>

#include "core/experiment/pooling/scores.h"

namespace patchscope {

/// How much higher a condition's mean log-likelihood is than the reference's, in nats per patch.
struct Gain {
  double mean = 0;
  /// Over held-out patches, paired, and over the seeds of both conditions.
  double standard_error = 0;
  /// Half the width of Welch's 95% interval. It is known only if both have two seeds or more.
  std::optional<double> margin;
};

struct Standing {
  /// Conditions whose likelihoods compare have the same number, from 0. It is −1 for a condition
  /// that has no likelihood to compare.
  int set = -1;
  /// Those with the same number are whitened alike too, so their curves compare as well.
  int space = -1;

  bool in_pixels = false;  ///< Its set is whitened in several ways, and compares in pixel space.
  double offset = 0;       ///< From its whitened log-likelihoods to those that are compared.
  int dimension = 1;       ///< Of the space that they are compared in.

  bool reference = false;    ///< Each set that has two evaluated conditions has one.
  std::optional<Gain> gain;  ///< Over its set's reference.
  std::string verdict;       ///< A few words on what the gain shows.
};

/// One for each condition, from the evaluations that the runs hold. A set's reference is
/// conditions[reference] if that is in the set, and otherwise its first evaluated condition.
std::vector<Standing> standings(const std::vector<Condition>& conditions, int reference = 0);

/// The log-likelihoods of the evaluated runs, in the space that their condition is compared in.
Pooled compared_likelihoods(const std::vector<Run>& runs, const Standing& standing,
                            LikelihoodUnit unit = LikelihoodUnit::nats_per_patch);

/// The t that Student's distribution exceeds in magnitude 5% of the time. A fraction of a degree of
/// freedom is dropped.
double critical_t(double degrees_of_freedom);

}  // namespace patchscope
