#pragma once

#include "ui/figures/catalogue.h"
#include "ui/figures/plot.h"

// Several runs in one picture.

namespace patchscope {

struct ComparedRun {
  Run run;
  int colour = 0;          ///< For Style::series().
  bool comparable = true;  ///< Whether its likelihoods compare with the reference's.
};

enum class Timeline { iterations, seconds };

/// The likelihood curves, over the baselines of the first comparable run that has any.
Plot overlaid_curves(const std::vector<ComparedRun>& runs, Timeline timeline);

/// A point for each held-out patch: how much more likely `other` finds it, against its likelihood
/// under `reference`. Both have been evaluated, and they compare.
Plot patch_scatter(const Run& reference, const ComparedRun& other);

/// A column for each run, with its first bank of filters above its samples.
FigurePtr side_by_side(const std::vector<ComparedRun>& runs, const Progress& progress = {});

/// A row for each setting on which the runs disagree, and a column for each run.
Table differing_settings(const std::vector<ComparedRun>& runs);

/// compare-curves, compare-times and compare-models, for a scene with other runs.
std::vector<View> comparison_views(const Scene& scene);

}  // namespace patchscope
