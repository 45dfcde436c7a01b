#pragma once

#include <QImage>

#include "ui/figures/figure.h"

// Places and draws pictures so that each of their pixels covers whole device pixels.

namespace patchscope {

/// Stands for a height with no limit.
inline constexpr double kAnyHeight = 1e6;

/// Equal tiles in rows and columns, in the painter's units.
struct Lattice {
  QSizeF tile;
  double gap = 0;

  double width(int columns) const { return columns * (tile.width() + gap) - gap; }
  double height(int rows) const { return rows * (tile.height() + gap) - gap; }
};

/// The largest magnification of `pixels` that fits. In a file it is a whole number, and on the
/// screen too unless that would waste much of the room.
Lattice fit_lattice(QSize pixels, int columns, int rows, QSizeF room, const Frame& frame);

/// The whole magnification nearest to a size that is pleasant on the screen.
Lattice comfortable_lattice(QSize pixels, const Frame& frame);

/// To the nearest device pixel.
double snapped(double length, const Frame& frame);
QPointF snapped(const QPointF& point, const Frame& frame);

/// Where content of this size begins in `room`: centred, but at the top in an export.
QPointF placed(QSizeF content, const QRectF& room, const Frame& frame);

/// Where frame.zoom moves a rectangle that lies in `area`.
QRectF zoomed(const QRectF& rect, const QRectF& area, const Frame& frame);

/// The column and the row of the pixel under `point`, for a picture that fills `rect`.
QPoint pixel_under(const QPointF& point, const QRectF& rect, QSize pixels);

/// With sharp edges between the pixels, in every format.
void draw_pixels(QPainter& painter, const QRectF& rect, const QImage& image, const Frame& frame);

/// Paints the gaps between tiles that are already drawn, in a vector file. Viewers round pictures
/// up to their own pixels, which would close them.
void draw_gaps(QPainter& painter, const std::vector<QRectF>& tiles, double gap, const Frame& frame);

void draw_highlight(QPainter& painter, const QRectF& rect, const Style& style);

}  // namespace patchscope
