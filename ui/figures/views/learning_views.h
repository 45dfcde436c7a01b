#pragma once

#include "ui/figures/catalogue.h"
#include "ui/figures/plot.h"

// The plots of a run's progress. The *_plot functions are quick enough for every frame.

namespace patchscope {

inline constexpr char kQuickEstimateNote[] = "Quick estimate, ± 1 standard error";

/// Scores some of the history of a run that trained with no curve, which takes seconds.
Scene with_likelihood_curve(Scene scene, const Progress& progress);

/// Adds the run's likelihood and its error up to iteration `last`, with a gap at each live change.
void trace_likelihood(Series& curve, const Run& run, std::int64_t last, bool by_time);
/// The held-out log-likelihood with its band, the baselines, and a mark for each live change.
Plot likelihood_plot(const Scene& scene);

/// Adds the references that lie below the axis to the note.
void note_hidden_references(Plot& plot);

/// One of run.curves, with the same marks.
Plot measure_plot(const Scene& scene, const Curve& curve);

/// The prior's density over a histogram of the posterior values. Nothing if there is no prior.
std::optional<Plot> prior_plot(const Snapshot& snapshot);

/// likelihood, curve-MEASURE, prior.
std::vector<View> learning_views(const Scene& scene);

}  // namespace patchscope
