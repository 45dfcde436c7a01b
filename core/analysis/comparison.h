#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/contender.h"

namespace patchscope {

/// A mean of per-patch differences, in nats per patch.
struct PairedDifference {
  double mean = 0;
  double standard_error = 0;   ///< Over clusters; what the models share has cancelled.
  double estimator_error = 0;  ///< The two estimators' own errors, combined.
};

/// a − b. Both must have scored the same patches, which `facts` describes, in the same order.
PairedDifference paired_difference(const Evaluation& a, const Evaluation& b,
                                   const HeldOutFacts& facts = {});

/// Why two runs' likelihoods in the whitened space, and so their curves, do not compare, as a
/// sentence. Nothing if they do.
std::optional<std::string> why_not_comparable(const Contender& a, const Contender& b);
/// Why they compare neither there nor as likelihoods of the pixels.
std::optional<std::string> why_not_rankable(const Contender& a, const Contender& b);

struct ComparisonRow {
  int contender = 0;                     ///< An index into what was compared.
  int rank = 0;                          ///< From 1, the best. 0 for a run that is not ranked.
  std::optional<PairedDifference> gain;  ///< Over the reference. Only ranked runs have one.
  /// The evaluation that the table shows: the contender's own or, in a ranked row of a comparison
  /// `in_pixels`, that of the pixels.
  Evaluation shown;
  std::string obstacle;  ///< Why it is not ranked.
};

/// A likelihood table: the ranked runs, best first, and then the others in their given order.
struct Comparison {
  std::vector<ComparisonRow> rows;
  int reference = 0;
  bool in_pixels = false;  ///< The ranked runs differ in their whitening.
};

/// Ranks the runs that compare with contenders[reference]. If none does, nothing is ranked.
Comparison compare(const std::vector<Contender>& contenders, int reference = 0);

/// The table as text, for the screen and for export. The first row holds the headings.
std::vector<std::vector<std::string>> comparison_cells(
    const std::vector<Contender>& contenders, const Comparison& comparison,
    LikelihoodUnit unit = LikelihoodUnit::nats_per_patch);

}  // namespace patchscope
