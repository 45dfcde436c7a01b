#pragma once

#include "ui/figures/views/gabor_views.h"

// Pictures of one group.

namespace patchscope {

/// What it takes to describe any group of a grouping at once. Making one is slow.
struct GroupingStudy {
  GroupingStudy(const Scene& scene, int grouping);

  Scene scene;
  int index;
  Grouping grouping;

  Tiles tiles;
  Matrix drive;  ///< (groups, probe patches); empty if the run keeps no patches.
};

/// Throws InputError if there is no such group.
void require_group(const Grouping& grouping, int group);
/// "Ψ group 12"
QString group_name(const Grouping& grouping, int group);

/// The strongest members at equal contrast, each over its weight.
FigurePtr members_figure(const GroupingStudy& study, int group);
/// The weights of all the bank's vectors, in order of magnitude.
FigurePtr weights_figure(const GroupingStudy& study, int group);
/// Null if the run keeps no patches.
FigurePtr group_drivers_figure(const GroupingStudy& study, int group);
/// Slow.
FigurePtr group_samples_figure(const Scene& scene, int grouping, int group,
                               const Progress& progress);
/// Blank tiles in the same places.
FigurePtr group_samples_pending(const Run& run);

/// Every filter as a line at its position and as a dot on the polar plot, coloured by its signed
/// weight, after Karklin and Lewicki.
struct WeightPlots {
  FigurePtr positions;
  FigurePtr polar;
};
WeightPlots weight_plots(const Grouping& grouping, int group, const FittedBank& bank);

/// one-group-GROUPING.
std::vector<View> one_group_views(const Scene& scene);

}  // namespace patchscope
