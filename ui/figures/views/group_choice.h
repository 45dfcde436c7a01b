#pragma once

#include "core/analysis/groups/coherence.h"
#include "core/run/applied.h"
#include "ui/figures/scene.h"

namespace patchscope {

// Ways to find the interesting groups.

enum class GroupSort { index, strength, coherence, collinearity };

/// The highest scores first, and the groups that have none last. The last two sorts are slow.
std::vector<int> sorted_groups(const Scene& scene, int grouping, GroupSort sort,
                               const Progress& progress);

/// "Strength 42%, coherence 0.61, collinearity 0.35"
QString score_text(const GroupScore& score);

/// In the order in which they were starred.
std::vector<int> starred_groups(const Run& run, const Grouping& grouping);
/// Those of every grouping, end to end, to tell whether any has changed.
std::vector<int> all_stars(const Run& run);
/// The run's kStarsExtra with one star given or taken away, or null if none is left.
std::shared_ptr<const Record> with_star(const Run& run, const std::string& grouping_id, int group,
                                        bool starred);

}  // namespace patchscope
