#pragma once

#include <optional>

#include "core/analysis/groups/matching.h"
#include "core/experiment/pooling/scores.h"
#include "core/export/table.h"

// Whether runs have learned the same filters and groups, and whether one's model suits the other's
// data. All of this is slow.

namespace patchscope {

/// Both have filters, on patches of one shape.
bool can_match(const Run& a, const Run& b);

/// Between their first banks.
Matrix first_bank_cosines(const Run& a, const Run& b);

/// Matches a's grouping with the one of the same id in b. Nothing if b has none, or if either ties
/// no filters together.
std::optional<GroupMatching> match_grouping(const Run& a, int grouping, const Run& b,
                                            const Progress& progress = {});

/// How well each of a run's groups comes back with other seeds.
struct GroupStability {
  std::vector<float> similarity;    ///< To its counterpart, averaged over the other seeds.
  std::vector<float> chance_limit;  ///< The highest such average in any shuffle.
  int seeds = 0;                    ///< How many others it was matched with.

  bool is_stable(int group) const { return similarity[group] > chance_limit[group]; }
};
GroupStability group_stability(const Run& run, int grouping, const std::vector<Run>& others,
                               const Progress& progress = {});

/// The mean similarity of matched filters or groups, over pairs of runs from two conditions. Within
/// one condition it shows how far seeds agree, which is the yardstick for the rest.
struct Agreement {
  int first = 0;
  int second = 0;
  Pooled similarity;  ///< Its id is "filters" or a grouping's. It has a value for each pair.
  std::optional<double> chance;
};
/// Each condition with itself, and the reference with each other.
std::vector<Agreement> agreements(const std::vector<Condition>& conditions, int reference,
                                  const Progress& progress = {});
Table agreement_text(const std::vector<Condition>& conditions, const std::vector<Agreement>& found);
Table agreement_numbers(const std::vector<Condition>& conditions,
                        const std::vector<Agreement>& found);

/// Every condition's log-likelihood on the held-out patches of every data set.
struct CrossScores {
  std::vector<std::string> data;  ///< The data sets' names.
  /// [condition][data set]. It has no values where the two are preprocessed differently.
  std::vector<std::vector<Pooled>> scores;
};
CrossScores cross_scores(const std::vector<Condition>& conditions, const EvaluationOptions& options,
                         const Progress& progress = {});
Table cross_text(const std::vector<Condition>& conditions, const CrossScores& found);
Table cross_numbers(const std::vector<Condition>& conditions, const CrossScores& found);

}  // namespace patchscope
