#pragma once

#include "core/experiment/pooling/standings.h"
#include "ui/figures/catalogue.h"
#include "ui/figures/plot.h"

// The scores of several conditions in one picture. All of these are quick.

namespace patchscope {

/// The conditions that a picture compares. Each has at least one run.
struct Lineup {
  std::vector<Condition> conditions;
  std::vector<int> colours;  ///< For Style::series().
  std::vector<Standing> standings;
  int reference = 0;

  int size() const { return static_cast<int>(conditions.size()); }
  /// Whether its likelihood compares with the reference's, and whether it does so in the whitened
  /// space, as curves have to. Plots of likelihood leave the rest out.
  bool compares(int condition) const;
  bool shares_space(int condition) const;
  /// An empty series with the condition's name and colour.
  Series series(int condition) const;
};

/// The scene's run as the reference, and its other runs.
Lineup lineup_of(const Scene& scene);

/// Whether a colour has come round again, and needs dashes to tell it apart.
bool repeats_a_colour(int colour);

enum class Timeline { iterations, seconds };

/// Every seed's likelihood curve, over the baselines of the same data.
Plot overlaid_curves(const Lineup& lineup, Timeline timeline);

/// One score against the values of a varied key: a dot for each seed, and the mean ± deviation. If
/// the values are not numbers, or the key is empty, each condition has a place of its own.
Plot score_plot(const Lineup& lineup, const std::string& score, const std::string& key);

/// A point for each held-out patch: how much more likely `other` finds it, against its likelihood
/// under `reference`. Both have been evaluated, and they compare.
Plot patch_scatter(const Run& reference, const Run& other, int colour);

/// A row for each setting on which the conditions disagree, and a column for each condition.
Table differing_settings(const Lineup& lineup);

/// compare-curves and compare-times, for a scene with other runs.
std::vector<View> comparison_views(const Scene& scene);

}  // namespace patchscope
