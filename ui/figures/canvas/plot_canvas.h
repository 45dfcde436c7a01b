#pragma once

#include <qcustomplot.h>

#include "ui/figures/chart.h"

namespace patchscope {

/// A QCustomPlot that shows a Chart. It is never shown as a widget: it draws into a recording, in
/// the coordinates of the figure's painter, which the screen and every file format can play.
class PlotCanvas : public QCustomPlot {
 public:
  /// What the user has changed. An axis with no range here follows the chart's own.
  struct Choices {
    std::optional<QCPRange> x;
    std::optional<QCPRange> y;
    std::set<int> hidden;
  };

  PlotCanvas();

  /// The chart must last until the next call.
  void set_chart(const Chart& chart, const Frame& frame, const Choices& choices = {});
  Drawing record();

  const Chart& chart() const { return *chart_; }
  const Frame& frame() const { return frame_; }
  bool zoomed() const { return choices_.x || choices_.y; }
  bool hides(int series) const { return choices_.hidden.contains(series); }
  /// An axis over its own range. Those of a polar plot span its disc, whose radius is 1.
  Ruler home(Qt::Orientation way) const;

  QRectF area() const;
  QRectF whole() const;
  /// Where a point of the data lies, and the way back.
  QPointF place_of(double x, double y) const;
  QPointF values_at(const QPointF& place) const;
  /// The series whose entry in the legend lies here.
  std::optional<int> legend_entry_at(const QPointF& place) const;

 private:
  void set_up_axis(QCPAxis& axis, const std::optional<QCPRange>& range, const QSizeF& size);
  /// For an area of this size. The label under it may take `width`.
  void set_labels(const QSizeF& size, double width);
  /// Returns its size.
  QSize fill_legend(const std::vector<QCPAbstractPlottable*>& keys);
  void lay_out(QRect room, const QSize& legend_size);

  const Chart* chart_ = nullptr;
  Frame frame_;
  Choices choices_;
  QRect outer_;
};

/// The part of a line that lies in a rectangle, by Liang and Barsky's method.
std::optional<QLineF> cut_to(const QRectF& rect, const QLineF& line);

}  // namespace patchscope
