#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/likelihood.h"

namespace patchscope {

/// One run, scored on its held-out patches.
struct Contender {
  std::string name;
  Summary summary;
  Evaluation evaluation;
  Matrix held_out;  ///< (N, L): the whitened patches that were scored.
  Matrix whiten;    ///< (L, D), or empty for a model that takes vectors as they are.
};

/// A mean of per-patch differences, in nats per patch.
struct PairedDifference {
  double mean = 0;
  double standard_error = 0;   ///< Over patches, from which what the models share has cancelled.
  double estimator_error = 0;  ///< The two estimators' own errors, combined.
};

/// a − b. Both must have scored the same patches in the same order.
PairedDifference paired_difference(const Evaluation& a, const Evaluation& b);

/// Why the likelihoods of two runs do not compare, as a sentence. Nothing if they do.
std::optional<std::string> why_not_comparable(const Contender& a, const Contender& b);

struct ComparisonRow {
  int contender = 0;                     ///< An index into what was compared.
  int rank = 0;                          ///< From 1, the best. 0 for a run that is not ranked.
  std::optional<PairedDifference> gain;  ///< Over the reference. Only ranked runs have one.
  std::string obstacle;                  ///< Why it is not ranked.
};

/// A likelihood table: the ranked runs, best first, and then the others in their given order.
struct Comparison {
  std::vector<ComparisonRow> rows;
  int reference = 0;
};

/// Ranks the runs that compare with contenders[reference]. If none does, nothing is ranked.
Comparison compare(const std::vector<Contender>& contenders, int reference = 0);

/// The table as text, for the screen and for export. The first row holds the headings.
std::vector<std::vector<std::string>> comparison_cells(
    const std::vector<Contender>& contenders, const Comparison& comparison,
    LikelihoodUnit unit = LikelihoodUnit::nats_per_patch);

}  // namespace patchscope
