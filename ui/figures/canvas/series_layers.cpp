#include "ui/figures/canvas/series_layers.h"

#include <algorithm>
#include <numeric>

namespace patchscope {
namespace {

constexpr int kManyPoints = 400;  // Past which lines are thin and dots are small.

QPen series_pen(const Series& series, const Style& style) {
  const bool dense = series.kind == Series::Kind::line && std::ssize(series.x) > kManyPoints;
  return {style.series(series.colour), (dense ? 1 : 1.8) * series.size,
          series.dashed ? Qt::DashLine : Qt::SolidLine, series.dashed ? Qt::FlatCap : Qt::RoundCap,
          Qt::RoundJoin};
}

QColor series_fill(const Series& series, const Style& style) {
  QColor colour = style.series(series.colour);
  colour.setAlphaF(series.kind == Series::Kind::bars ? 0.6F : 0.2F);
  return colour;
}

/// In ems.
double dot_radius(const Series& series) {
  if (series.kind == Series::Kind::line) return 0.3;
  return std::ssize(series.x) > kManyPoints ? 0.16 : 0.22;
}

/// In units of x.
struct BarShape {
  double width = 0;
  double shift = 0;
};

BarShape bar_shape(const Plot& plot, int index) {
  const Series& series = plot.series[index];
  if (plot.x.names.isEmpty()) {
    double spacing = series.x.size() > 1 ? qInf() : 1;
    for (std::size_t i = 1; i < series.x.size(); ++i) {
      spacing = std::min(spacing, series.x[i] - series.x[i - 1]);
    }
    return {spacing * series.size, 0};
  }
  // The bars of one category stand side by side.
  const auto are_bars = [](const Series& other) { return other.kind == Series::Kind::bars; };
  const auto count = static_cast<double>(std::ranges::count_if(plot.series, are_bars));
  const auto place = std::count_if(plot.series.begin(), plot.series.begin() + index, are_bars);
  const double width = 0.75 / count;
  return {width * series.size, (static_cast<double>(place) - (count - 1) / 2) * width};
}

double shifted_x(const Plot& plot, int index, int point) {
  const Series& series = plot.series[index];
  const bool shifted = series.kind == Series::Kind::bars && !plot.x.names.isEmpty();
  return series.x[point] + (shifted ? bar_shape(plot, index).shift : 0);
}

/// A line needs two points, so one between two gaps shows as a dot.
bool stands_alone(const Series& series, int point) {
  const auto missing = [&](int i) {
    return i < 0 || i >= std::ssize(series.y) || !std::isfinite(series.y[i]);
  };
  return missing(point - 1) && missing(point + 1);
}

/// QCustomPlot's own scatter styles have one colour for all their points, and no highlight.
class Markers : public QCPAbstractPlottable {
 public:
  Markers(PlotCanvas& canvas, int index)
      : QCPAbstractPlottable(canvas.xAxis, canvas.yAxis), canvas_(canvas), index_(index) {
    setLayer("axes");
  }

  double selectTest(const QPointF& /*place*/, bool /*only_selectable*/,
                    QVariant* /*details*/) const override {
    return -1;
  }
  QCPRange getKeyRange(bool& found, QCP::SignDomain /*signs*/) const override {
    found = false;
    return {};
  }
  QCPRange getValueRange(bool& found, QCP::SignDomain signs,
                         const QCPRange& /*keys*/) const override {
    return getKeyRange(found, signs);
  }

 private:
  const Series& series() const { return canvas_.chart().plot().series[index_]; }
  const Style& style() const { return canvas_.frame().style; }
  bool chosen(int marker) const {
    return !series().items.empty() && canvas_.frame().highlights(series().items[marker]);
  }
  /// A dot on the edge of the area stays whole.
  QRect clipRect() const override { return canvas_.viewport(); }

  void draw(QCPPainter* painter) override {
    if (canvas_.hides(index_)) return;
    const Series& own = series();
    std::vector<int> order(marker_count(own));
    std::iota(order.begin(), order.end(), 0);
    if (own.kind == Series::Kind::line) {
      std::erase_if(order, [&](int point) { return !stands_alone(own, point); });
    }
    if (!own.error.empty()) {
      for (const int point : order) draw_whisker(*painter, point);
    }
    if (own.kind == Series::Kind::bars) return;
    std::ranges::stable_sort(order, {}, [&](int marker) {
      const double value = own.values.empty() ? 0 : std::abs(own.values[marker]);
      return std::pair(chosen(marker), std::isnan(value) ? 0 : value);
    });
    for (const int marker : order) draw_marker(*painter, marker);
  }

  void draw_whisker(QPainter& painter, int point) const {
    const Series& own = series();
    const double x = shifted_x(canvas_.chart().plot(), index_, point);
    const auto line =
        cut_to(canvas_.area(), {canvas_.place_of(x, own.y[point] - own.error[point]),
                                canvas_.place_of(x, own.y[point] + own.error[point])});
    if (!line) return;
    const QPointF cap(0.2 * style().font_size, 0);
    painter.setPen(
        QPen(own.kind == Series::Kind::bars ? style().text() : style().series(own.colour), 1));
    painter.drawLines(
        {*line, {line->p1() - cap, line->p1() + cap}, {line->p2() - cap, line->p2() + cap}});
  }

  void draw_marker(QPainter& painter, int marker) const {
    const std::optional<QLineF> place = marker_place(canvas_, index_, marker);
    if (!place) return;
    const Series& own = series();
    QPen pen = series_pen(own, style());
    const bool coloured = !own.values.empty();
    if (coloured) pen.setColor(canvas_.chart().plot().scale.colour(own.values[marker], style()));
    if (own.kind == Series::Kind::segments) {
      if (chosen(marker)) {
        painter.setPen(QPen(style().highlight(), pen.widthF() + 4, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(*place);
      }
      painter.setPen(pen);
      painter.drawLine(*place);
      return;
    }
    const double radius = dot_radius(own) * style().font_size * own.size;
    if (chosen(marker)) {
      painter.setPen(QPen(style().highlight(), 2));
      painter.setBrush(Qt::NoBrush);
      painter.drawEllipse(place->p1(), radius + 3, radius + 3);
    }
    QColor fill = pen.color();
    if (!coloured) fill.setAlphaF(0.75F);
    // An outline keeps the palest colours visible.
    painter.setPen(coloured ? QPen(style().series(Style::kNeutral), 0.4) : QPen(Qt::NoPen));
    painter.setBrush(fill);
    painter.drawEllipse(place->p1(), radius, radius);
  }

  void drawLegendIcon(QCPPainter* painter, const QRectF& rect) const override {
    const Series& own = series();
    const QRectF box = rect.adjusted(0, 0.22 * rect.height(), 0, -0.22 * rect.height());
    painter->setAntialiasing(true);
    painter->setOpacity(canvas_.hides(index_) ? 0.2 : 1);
    if (own.kind == Series::Kind::scatter) {
      painter->setPen(Qt::NoPen);
      painter->setBrush(style().series(own.colour));
      painter->drawEllipse(box.center(), box.height() / 3, box.height() / 3);
      return;
    }
    if (own.kind == Series::Kind::bars || !own.error.empty()) {
      painter->fillRect(box, series_fill(own, style()));
    }
    if (own.kind == Series::Kind::bars) return;
    painter->setPen(series_pen(own, style()));
    painter->drawLine(QLineF(box.left() + 1, box.center().y(), box.right() - 1, box.center().y()));
  }

  const PlotCanvas& canvas_;
  int index_;
};

using GraphPoints = QVector<QCPGraphData>;

QCPGraph* add_graph(PlotCanvas& canvas, const GraphPoints& points, const QPen& pen) {
  QCPGraph* graph = canvas.addGraph();
  graph->data()->set(points, true);
  graph->setAdaptiveSampling(false);
  graph->setPen(pen);
  return graph;
}

/// Fills between two edges. Qt's SVG files cannot clip, so for them the edges are kept in the area.
void add_area(PlotCanvas& canvas, GraphPoints upper, GraphPoints lower, const QColor& colour) {
  const QCPRange across = canvas.xAxis->range();
  const QCPRange up = canvas.yAxis->range();
  for (GraphPoints* edge : {&upper, &lower}) {
    for (QCPGraphData& point : *edge) {
      if (!canvas.frame().vector) continue;
      point.key = std::clamp(point.key, across.lower, across.upper);
      point.value = std::clamp(point.value, up.lower, up.upper);
    }
  }
  QCPGraph* graph = add_graph(canvas, upper, Qt::NoPen);
  graph->setChannelFillGraph(add_graph(canvas, lower, Qt::NoPen));
  graph->setBrush(colour);
}

/// `side` is 0 for the line itself, and ±1 for the edges of its band.
GraphPoints line_points(const Series& series, const Axis& up, int side) {
  GraphPoints points;
  for (std::size_t i = 0; i < series.x.size(); ++i) {
    if (!std::isfinite(series.x[i])) continue;
    const double y = series.y[i] + (side == 0 ? 0 : side * series.error[i]);
    const bool shown = std::isfinite(y) && (!up.logarithmic || series.y[i] > 0);
    points.emplace_back(series.x[i], shown ? y : qQNaN());
  }
  return points;
}

/// The same line with gaps where it leaves the area.
GraphPoints cut_to_area(const PlotCanvas& canvas, const GraphPoints& points) {
  GraphPoints cut;
  const auto add = [&](const QPointF& place) {
    const QPointF values = canvas.values_at(place);
    cut.emplace_back(values.x(), values.y());
  };
  QPointF end;
  for (int i = 1; i < points.size(); ++i) {
    const auto piece =
        cut_to(canvas.area(), {canvas.place_of(points[i - 1].key, points[i - 1].value),
                               canvas.place_of(points[i].key, points[i].value)});
    if (!piece) continue;
    if (!cut.isEmpty() && piece->p1() != end) cut.emplace_back(cut.last().key, qQNaN());
    if (cut.isEmpty() || piece->p1() != end) add(piece->p1());
    end = piece->p2();
    add(end);
  }
  return cut;
}

void add_line(PlotCanvas& canvas, const Series& series) {
  const Frame& frame = canvas.frame();
  const GraphPoints points = line_points(series, canvas.chart().plot().y, 0);
  QPen pen = series_pen(series, frame.style);
  // Qt draws a line of one device pixel thirty times as fast as a wider one.
  if (!frame.for_export && points.size() > kManyPoints) pen.setWidthF(1 / frame.pixel_ratio);
  add_graph(canvas, frame.vector ? cut_to_area(canvas, points) : points, pen);
}

/// As one outline. QCPBars would show seams between the bars of a histogram in a PDF.
void add_bars(PlotCanvas& canvas, int index) {
  const Plot& plot = canvas.chart().plot();
  const Series& series = plot.series[index];
  const auto [width, shift] = bar_shape(plot, index);
  const double base = plot.y.logarithmic ? canvas.yAxis->range().lower : 0;
  GraphPoints tops;
  for (std::size_t i = 0; i < series.x.size(); ++i) {
    if (!std::isfinite(series.x[i] + series.y[i])) continue;
    const double top = plot.y.logarithmic ? std::max(series.y[i], base) : series.y[i];
    double left = series.x[i] + shift - width / 2;
    if (!tops.isEmpty() && left - tops.last().key > 1e-6 * width) {
      tops << QCPGraphData(tops.last().key, base) << QCPGraphData(left, base);
    } else if (!tops.isEmpty()) {
      left = tops.last().key;
    }
    tops << QCPGraphData(left, top) << QCPGraphData(series.x[i] + shift + width / 2, top);
  }
  if (tops.isEmpty()) return;
  add_area(canvas, tops, {{tops.first().key, base}, {tops.last().key, base}},
           series_fill(series, canvas.frame().style));
}

}  // namespace

std::vector<QCPAbstractPlottable*> add_markers(PlotCanvas& canvas) {
  std::vector<QCPAbstractPlottable*> markers(canvas.chart().plot().series.size());
  for (int index = 0; index < std::ssize(markers); ++index)
    markers[index] = new Markers(canvas, index);
  return markers;
}

void add_curves(PlotCanvas& canvas) {
  const Plot& plot = canvas.chart().plot();
  std::vector<const Series*> lines;
  for (int index = 0; index < std::ssize(plot.series); ++index) {
    const Series& series = plot.series[index];
    if (canvas.hides(index)) continue;
    if (series.kind == Series::Kind::bars) add_bars(canvas, index);
    if (series.kind != Series::Kind::line) continue;
    lines.push_back(&series);
    if (series.error.empty()) continue;
    add_area(canvas, line_points(series, plot.y, 1), line_points(series, plot.y, -1),
             series_fill(series, canvas.frame().style));
  }
  for (const Series* line : lines) add_line(canvas, *line);
}

int marker_count(const Series& series) {
  return static_cast<int>(series.x.size()) / (series.kind == Series::Kind::segments ? 2 : 1);
}

std::optional<QLineF> marker_place(const PlotCanvas& canvas, int series, int marker) {
  const Plot& plot = canvas.chart().plot();
  const Series& own = plot.series[series];
  const bool segment = own.kind == Series::Kind::segments;
  const int first = segment ? 2 * marker : marker;
  const double x = shifted_x(plot, series, first);
  const QPointF start = canvas.place_of(x, own.y[first]);
  const QPointF end = segment ? canvas.place_of(own.x[first + 1], own.y[first + 1])
                      : own.kind == Series::Kind::bars ? canvas.place_of(x, 0)
                                                       : start;
  return cut_to(canvas.area(), {start, end});
}

}  // namespace patchscope
