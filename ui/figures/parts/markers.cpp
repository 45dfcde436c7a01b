#include "ui/figures/parts/markers.h"

#include <QPainter>
#include <algorithm>
#include <numeric>

#include "ui/figures/parts/curves.h"
#include "ui/figures/parts/pixels.h"

namespace patchscope {
namespace {

double dot_radius(const Series& series, const Style& style) {
  return (series.x.size() > 400 ? 0.16 : 0.22) * style.font_size * series.size;
}

/// As large as lets the tiles cover about half of the area.
QRectF tile_around(const QPointF& centre, const Series& series, const Axes& axes,
                   const Frame& frame) {
  const double area = axes.area.width() * axes.area.height();
  const double spread = std::sqrt(0.5 * area / static_cast<double>(series.tiles.size()));
  const double side =
      series.size * std::min(spread * std::sqrt(frame.zoom.factor), 3.0 * frame.style.font_size);
  const QSize pixels = series.tiles.front().size();
  const double exact = side * frame.pixel_ratio / std::max(pixels.width(), pixels.height());
  const QSizeF size = QSizeF(pixels) * std::max(1.0, std::round(exact)) / frame.pixel_ratio;
  QRectF rect({0, 0}, size);
  rect.moveCenter(centre);
  const QRectF& bounds = axes.area;
  const QPointF inside(
      std::max(bounds.left(), std::min(rect.left(), bounds.right() - size.width())),
      std::max(bounds.top(), std::min(rect.top(), bounds.bottom() - size.height())));
  return {snapped(inside, frame), size};
}

void draw_whiskers(QPainter& painter, const Plot& plot, int index, const Axes& axes,
                   const Style& style) {
  const Series& series = plot.series[index];
  const bool on_bars = series.kind == Series::Kind::bars;
  const std::vector<QRectF> bars = on_bars ? bar_shapes(plot, index, axes) : std::vector<QRectF>();
  painter.setPen(QPen(on_bars ? style.text() : style.series(series.colour), 1));
  for (std::size_t i = 0; i < series.error.size(); ++i) {
    if (on_bars && bars[i].isNull()) continue;
    const double across = on_bars ? bars[i].center().x() : axes.x.share(series.x[i]);
    const auto whisker = cut_to_area({across, axes.y.share(series.y[i] - series.error[i]), across,
                                      axes.y.share(series.y[i] + series.error[i])});
    if (!whisker) continue;
    const QPointF cap(0.2 * style.font_size, 0);
    const QLineF line(axes.point(whisker->p1()), axes.point(whisker->p2()));
    painter.drawLines(
        {line, {line.p1() - cap, line.p1() + cap}, {line.p2() - cap, line.p2() + cap}});
  }
}

void draw_marker(QPainter& painter, const Plot& plot, const Series& series, int marker,
                 const Axes& axes, const Frame& frame) {
  const std::optional<QLineF> place = marker_place(series, marker, axes);
  if (!place) return;
  const Style& style = frame.style;
  const bool chosen = !series.items.empty() && frame.highlights(series.items[marker]);
  QPen pen = series_pen(series, style);
  if (!series.values.empty()) pen.setColor(plot.scale.colour(series.values[marker], style));

  if (!series.tiles.empty()) {
    const QRectF rect = tile_around(place->p1(), series, axes, frame);
    draw_pixels(painter, rect, series.tiles[marker], frame);
    if (chosen) draw_highlight(painter, rect, style);
  } else if (series.kind == Series::Kind::segments) {
    if (chosen) {
      painter.setPen(QPen(style.highlight(), pen.widthF() + 4, Qt::SolidLine, Qt::RoundCap));
      painter.drawLine(*place);
    }
    painter.setPen(pen);
    painter.drawLine(*place);
  } else {
    const double radius = dot_radius(series, style);
    if (chosen) {
      painter.setPen(QPen(style.highlight(), 2));
      painter.setBrush(Qt::NoBrush);
      painter.drawEllipse(place->p1(), radius + 3, radius + 3);
    }
    QColor fill = pen.color();
    if (series.values.empty()) fill.setAlphaF(0.75F);
    // An outline keeps the palest colours visible.
    painter.setPen(series.values.empty() ? QPen(Qt::NoPen)
                                         : QPen(style.series(Style::kNeutral), 0.4));
    painter.setBrush(fill);
    painter.drawEllipse(place->p1(), radius, radius);
  }
}

}  // namespace

int marker_count(const Series& series) {
  return static_cast<int>(series.x.size()) / (series.kind == Series::Kind::segments ? 2 : 1);
}

std::optional<QLineF> marker_place(const Series& series, int marker, const Axes& axes) {
  const bool segment = series.kind == Series::Kind::segments;
  const int first = segment ? 2 * marker : marker;
  const int last = segment ? first + 1 : first;
  const auto line = cut_to_area(
      {axes.shares(series.x[first], series.y[first]), axes.shares(series.x[last], series.y[last])});
  if (!line) return std::nullopt;
  return QLineF(axes.point(line->p1()), axes.point(line->p2()));
}

void draw_markers(QPainter& painter, const Plot& plot, const Axes& axes, const Frame& frame) {
  painter.save();
  for (int index = 0; index < std::ssize(plot.series); ++index) {
    const Series& series = plot.series[index];
    const bool line = series.kind == Series::Kind::line;
    if (line && series.x.size() != 1) continue;  // A line of one point shows as a dot.
    draw_whiskers(painter, plot, index, axes, frame.style);
    if (series.kind == Series::Kind::bars) continue;

    std::vector<int> order(marker_count(series));
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int marker) {
      const double value = series.values.empty() ? 0 : std::abs(series.values[marker]);
      return std::pair(!series.items.empty() && frame.highlights(series.items[marker]),
                       std::isnan(value) ? 0 : value);
    });
    for (const int marker : order) draw_marker(painter, plot, series, marker, axes, frame);
  }
  painter.restore();
}

}  // namespace patchscope
