#pragma once

#include "ui/figures/canvas/plot_canvas.h"

namespace patchscope {

/// A plottable for each series, which draws its dots, segments and whiskers, and its key in the
/// legend.
std::vector<QCPAbstractPlottable*> add_markers(PlotCanvas& canvas);
/// Graphs for the lines, their bands and the bars, under the markers. The canvas must be laid out.
void add_curves(PlotCanvas& canvas);

/// How many things of a series can be picked: its points, or its segments.
int marker_count(const Series& series);
/// A point is a line of no length, and a bar runs from its base. Nothing if it is out of sight.
std::optional<QLineF> marker_place(const PlotCanvas& canvas, int series, int marker);

}  // namespace patchscope
