#pragma once

#include "ui/figures/canvas/plot_canvas.h"

namespace patchscope {

/// Gives a canvas the layers that draw its charts' rules with their labels, and a polar grid.
void add_guides(PlotCanvas& canvas);

/// A rule from edge to edge of the area, or nothing if it is out of sight.
std::optional<QLineF> rule_place(const PlotCanvas& canvas, const Rule& rule, Qt::Orientation way);

}  // namespace patchscope
