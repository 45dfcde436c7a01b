#pragma once

#include "ui/figures/parts/axes.h"

namespace patchscope {

/// How many pickable things a series has: its points, or its segments.
int marker_count(const Series& series);
/// In the painter's units. A point is a line of no length. Nothing if it lies outside the area.
std::optional<QLineF> marker_place(const Series& series, int marker, const Axes& axes);

/// Dots, tiles, segments and whiskers, which unlike curves each have a colour and can be picked.
void draw_markers(QPainter& painter, const Plot& plot, const Axes& axes, const Frame& frame);

}  // namespace patchscope
