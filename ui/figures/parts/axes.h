#pragma once

#include "ui/figures/parts/ruler.h"

namespace patchscope {

/// A pair of axes fitted into some room, with margins for their numbers and labels. One mapping,
/// by way of shares of the area, serves drawing, clipping and hit tests alike.
struct Axes {
  /// For a free shape, `aspect` above 0 fixes the area's width over its height.
  Axes(const Ruler& across, const Ruler& up, Plot::Shape shape, const QRectF& room,
       const Frame& frame, double aspect = 0);

  bool polar() const { return shape == Plot::Shape::polar || shape == Plot::Shape::half_polar; }
  /// (0, 0) is the bottom left of the area and (1, 1) its top right.
  QPointF shares(double x_value, double y_value) const;
  /// In the painter's units.
  QPointF point(const QPointF& shares) const;
  QPointF polar_shares(double degrees, double radius_share) const;
  /// The x and y under a point of the painter's.
  QPointF values(const QPointF& point) const;
  /// The area with its margins.
  QRectF outer() const { return area.marginsAdded(margins); }

  Ruler x;
  Ruler y;
  Plot::Shape shape;
  std::vector<Tick> x_ticks;
  std::vector<Tick> y_ticks;
  QMarginsF margins;
  QRectF area;

 private:
  void fit(const QRectF& room, double aspect, const Frame& frame);
  void lay_out_polar(const QRectF& room, const Frame& frame);
  void lay_out_cartesian(const QRectF& room, double aspect, const Frame& frame);
};

/// Whether a point in shares lies in the area.
bool in_area(const QPointF& shares);

/// The axes' labels, and all the lines and numbers of polar axes.
void draw_axis_titles(QPainter& painter, const Axes& axes, const Frame& frame);

}  // namespace patchscope
