#pragma once

#include "ui/figures/views/comparison_views.h"

// What several runs have learned, side by side. All of these are slow. Pictures show a run of each
// condition, or the seeds of the only one, with the reference first.

namespace patchscope {

/// Each run's first bank, with every filter in the place of its counterpart in the reference.
FigurePtr matched_filters(const Lineup& lineup, const Progress& progress);
FigurePtr compared_samples(const Lineup& lineup, const Progress& progress);

/// Groups of the reference, from the best matched to the worst, and their counterparts.
FigurePtr matched_groups(const Lineup& lineup, int grouping, const Progress& progress);

/// How the Gabor fits of each condition's first bank are distributed: a line for each seed.
FigurePtr gabor_distributions(const Lineup& lineup, const Progress& progress);

/// The similarity of filters and groups between conditions, beside that between seeds. `only` is
/// "filters", a grouping's id, or empty for all.
FigurePtr agreement_figure(const Lineup& lineup, const std::string& only, const Progress& progress);

/// Each model's log-likelihood on each data set.
FigurePtr cross_figure(const Lineup& lineup, const Progress& progress);

/// The scene's groups by how well they come back in its other runs, which are other seeds.
FigurePtr group_stability_figure(const Scene& scene, int grouping, const Progress& progress);

/// compare-models, compare-gabors, compare-agreement, compare-groups-GROUPING and
/// group-stability-GROUPING, for a scene with other runs.
std::vector<View> matching_views(const Scene& scene);

}  // namespace patchscope
