#pragma once

#include <QPicture>
#include <set>

#include "ui/figures/parts/ruler.h"

namespace patchscope {

/// What a canvas has drawn, and where.
struct Drawing {
  QPicture picture;
  QRectF outer;  ///< The axes with their labels and the legend.
  QRectF area;   ///< Between the axes.
  QRectF whole;  ///< Where the axes' own ranges lie, which is `area` unless they are zoomed.
  std::set<int> hidden;  ///< The series that the user has switched off.
};

/// A figure on a pair of axes: a plot, or a picture behind an empty one. QCustomPlot draws the axes
/// and the series, on a canvas that lasts while the figure is on the screen.
class Chart : public Figure {
 public:
  /// An `aspect` above 0 fixes the width of the area over its height.
  Chart(Plot plot, double aspect);

  void paint(QPainter& painter, const Frame& frame) const final;
  double natural_height(const Frame& frame) const final;
  Wording wording() const final;

  /// Plays a canvas's drawing, between the picture behind it and the note and the colour bar.
  void paint(QPainter& painter, const Drawing& drawing, const Frame& frame) const;
  /// What the picture behind has at `place`, in fractions of its size from the top left.
  virtual std::optional<Hit> hit_behind(const QPointF& /*place*/) const { return std::nullopt; }

  const Plot& plot() const { return plot_; }
  double aspect() const { return aspect_; }
  bool polar() const;
  /// The axes with their ranges settled, and the extent of the data, which may pass those ranges.
  const Ruler& ruler(Qt::Orientation way) const { return way == Qt::Horizontal ? x_ : y_; }
  const Extent& extent(Qt::Orientation way) const { return way == Qt::Horizontal ? across_ : up_; }

  /// The series that the legend names, and how many stand in one of its rows.
  std::vector<int> legend_entries() const;
  int legend_columns(const Frame& frame) const;
  /// The part of frame.rect that the note and the colour bar leave to the canvas.
  QRectF canvas_room(const Frame& frame) const;
  /// About what the axes' numbers and labels take. The canvas measures them exactly.
  QMarginsF usual_margins(const Frame& frame) const;

  // In ems.
  static constexpr double kKeyWidth = 1.5;
  static constexpr double kKeyPadding = 0.4;
  static constexpr double kLegendGap = 1;

 protected:
  void show_colour_bar() { colour_bar_ = true; }
  bool has_colour_bar() const { return colour_bar_; }
  virtual void paint_behind(QPainter& /*painter*/, const Drawing& /*drawing*/,
                            const Frame& /*frame*/) const {}

 private:
  double note_height(const Frame& frame) const;

  Plot plot_;
  double aspect_;
  Extent across_;
  Extent up_;
  Ruler x_;
  Ruler y_;
  bool colour_bar_ = false;
};

}  // namespace patchscope
