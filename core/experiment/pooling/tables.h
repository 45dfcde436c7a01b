#pragma once

#include "core/experiment/pooling/standings.h"
#include "core/export/table.h"

// Pooled results as tables: numbers at full precision for programs, and rounded text for readers.

namespace patchscope {

/// A row for each run, with what its condition varies and every score.
Table run_numbers(const std::vector<Condition>& conditions);

/// A row for each condition, with the mean and the deviation of every score.
Table condition_numbers(const std::vector<Condition>& conditions,
                        const std::vector<Standing>& standings);

/// The likelihoods, gains and accuracies, with a row for each condition.
Table condition_text(const std::vector<Condition>& conditions,
                     const std::vector<Standing>& standings,
                     LikelihoodUnit unit = LikelihoodUnit::nats_per_patch);

/// A row for each condition and grouping. It has no rows if no run has been measured.
Table coherence_text(const std::vector<Condition>& conditions);

/// "−92.31 ± 0.12" over the seeds, and "+1.20 ± 0.31". Each is empty if it is not known.
std::string likelihood_text(const std::vector<Run>& runs, const Standing& standing,
                            LikelihoodUnit unit);
std::string gain_text(const Standing& standing, LikelihoodUnit unit);

}  // namespace patchscope
