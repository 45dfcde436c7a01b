#pragma once

#include <QPolygonF>

#include "ui/figures/parts/axes.h"

namespace patchscope {

/// The part of a line between two points in shares that lies in the area. SVG files cannot clip,
/// so all that is drawn is cut to fit beforehand.
std::optional<QLineF> cut_to_area(const QLineF& line);

/// The bars of series `index`, in shares and cut to the area, by point. Those outside are null.
std::vector<QRectF> bar_shapes(const Plot& plot, int index, const Axes& axes);

QPen series_pen(const Series& series, const Style& style);
QColor series_fill(const Series& series, const Style& style);

/// Has QCustomPlot draw the axes, the grid, and the plot's rules, lines, bands and bars. Being a
/// widget, it draws on the main thread, into a recording that is then played on the caller's.
void draw_curves(QPainter& painter, const Plot& plot, const Axes& axes, const Frame& frame);

}  // namespace patchscope
