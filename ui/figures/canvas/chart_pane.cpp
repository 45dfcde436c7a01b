#include "ui/figures/canvas/chart_pane.h"

#include <algorithm>

#include "ui/figures/canvas/guides.h"
#include "ui/figures/canvas/series_layers.h"

namespace patchscope {
namespace {

constexpr double kPointerReach = 0.9;    // In ems.
constexpr double kNarrowestView = 1e-3;  // As a fraction of an axis's own range.

double distance_to(const QLineF& line, const QPointF& point) {
  return std::sqrt(line.isNull() ? QCPVector2D(point - line.p1()).lengthSquared()
                                 : QCPVector2D(point).distanceSquaredToLine(line));
}

QString value_line(const Axis& axis, const char* unnamed, double value) {
  if (!axis.names.isEmpty()) return axis.names.value(qRound(value));
  return (axis.label.isEmpty() ? unnamed : axis.label) + ": " + number_text(value);
}

QString describe_marker(const Plot& plot, const Series& series, int marker) {
  QStringList lines{series.name};
  if (!series.items.empty() && series.items[marker]) {
    const QStringList nouns{"", "Filter ", "Group ", "Patch "};
    const Item& item = series.items[marker];
    lines << nouns.value(static_cast<int>(item.kind)) + QString::number(item.index);
  }
  if (series.kind != Series::Kind::segments) {
    const QString error = series.error.empty() ? "" : " ± " + number_text(series.error[marker], 2);
    lines << value_line(plot.x, "x", series.x[marker])
          << value_line(plot.y, "y", series.y[marker]) + error;
  }
  if (!series.values.empty()) {
    lines << value_line({.label = plot.scale.label}, "Value", series.values[marker]);
  }
  lines.removeAll(QString());
  return lines.join('\n');
}

class ChartPane : public Pane {
 public:
  bool show(const FigurePtr& figure, const Frame& frame) override {
    const auto chart = std::dynamic_pointer_cast<const Chart>(figure);
    if (!chart) return false;
    if (chart_ && !same_axes(chart_->plot(), chart->plot())) choices_ = {};
    if (chart_ && !std::ranges::equal(chart_->plot().series, chart->plot().series, {},
                                      &Series::name, &Series::name)) {
      choices_.hidden.clear();
    }
    canvas_.set_chart(*chart, frame, choices_);
    chart_ = chart;
    return true;
  }

  void paint(QPainter& painter) override {
    chart_->paint(painter, canvas_.record(), canvas_.frame());
  }

  std::optional<Hit> hit(const QPointF& point) const override {
    if (const std::optional<int> entry = canvas_.legend_entry_at(point)) {
      return Hit{.text = canvas_.hides(*entry) ? QObject::tr("Click to show")
                                               : QObject::tr("Click to hide")};
    }
    if (std::optional<Hit> marker = nearest_marker(point)) return marker;
    if (!canvas_.area().contains(point)) return std::nullopt;
    const QRectF whole = canvas_.whole();
    const QPointF place((point.x() - whole.left()) / whole.width(),
                        (point.y() - whole.top()) / whole.height());
    if (std::optional<Hit> behind = chart_->hit_behind(place)) return behind;
    return Hit{.text = describe_place(point), .position = canvas_.values_at(point)};
  }

  bool click(const QPointF& point) override {
    const std::optional<int> entry = canvas_.legend_entry_at(point);
    if (!entry) return false;
    const std::vector<Series>& series = chart_->plot().series;
    for (int index = 0; index < std::ssize(series); ++index) {
      if (series[index].name != series[*entry].name) continue;
      if (choices_.hidden.erase(index) == 0) choices_.hidden.insert(index);
    }
    apply_choices();
    return true;
  }

  QRectF zoom_area() const override { return canvas_.area(); }
  bool stretches() const override { return chart_->aspect() == 0; }

  void look_at(const QRectF& part) override {
    move_axis(*canvas_.xAxis, part.left(), part.right(), choices_.x);
    move_axis(*canvas_.yAxis, part.top(), part.bottom(), choices_.y);
    apply_choices();
  }

  bool zoomed() const override { return canvas_.zoomed(); }

  void zoom_to_fit() override {
    choices_.x = choices_.y = std::nullopt;
    apply_choices();
  }

 private:
  static bool same_axes(const Plot& a, const Plot& b) {
    return a.shape == b.shape && a.x.label == b.x.label && a.y.label == b.y.label &&
           a.x.logarithmic == b.x.logarithmic && a.y.logarithmic == b.y.logarithmic;
  }

  void apply_choices() { canvas_.set_chart(*chart_, Frame(canvas_.frame()), choices_); }

  /// Zooming out goes past the axis's own range only as far as there are data.
  void move_axis(const QCPAxis& axis, double from, double to,
                 std::optional<QCPRange>& range) const {
    const Ruler ruler = canvas_.home(axis.orientation());
    const auto fractions = [&](double a, double b) {
      return QCPRange(ruler.fraction(a), ruler.fraction(b));
    };
    QCPRange limits(0, 1);
    if (const Extent& data = chart_->extent(axis.orientation()); stretches() && !data.empty()) {
      limits.expand(fractions(data.least, data.most));
      if (limits.lower < 0) limits.lower -= 0.03 * limits.size();
      if (limits.upper > 1) limits.upper += 0.03 * limits.size();
    }
    const QCPRange wanted = fractions(axis.pixelToCoord(from), axis.pixelToCoord(to))
                                .bounded(limits.lower, limits.upper);
    if (wanted.size() < kNarrowestView) return;
    range = QCPRange(ruler.value(wanted.lower), ruler.value(wanted.upper));
    if (std::abs(wanted.lower) + std::abs(wanted.upper - 1) < kNarrowestView) range.reset();
  }

  std::optional<Hit> nearest_marker(const QPointF& point) const {
    const Plot& plot = chart_->plot();
    double nearest = kPointerReach * canvas_.frame().style.font_size;
    std::optional<std::pair<int, int>> best;
    QPointF tip;
    for (int index = 0; index < std::ssize(plot.series); ++index) {
      for (int marker = 0; !canvas_.hides(index) && marker < marker_count(plot.series[index]);
           ++marker) {
        const std::optional<QLineF> place = marker_place(canvas_, index, marker);
        if (!place || distance_to(*place, point) > nearest) continue;
        nearest = distance_to(*place, point);
        best = {index, marker};
        tip = plot.series[index].kind == Series::Kind::segments ? place->center() : place->p1();
      }
    }
    if (!best) return std::nullopt;
    const Series& series = plot.series[best->first];
    return Hit{.item = series.items.empty() ? Item{} : series.items[best->second],
               .text = describe_marker(plot, series, best->second),
               .position = canvas_.values_at(point),
               .outline = {tip - QPointF(4, 4), QSizeF(8, 8)}};
  }

  /// The rules that pass here, or else the coordinates.
  QString describe_place(const QPointF& point) const {
    const Plot& plot = chart_->plot();
    const auto near = [&](const Rule& rule, Qt::Orientation way) {
      const std::optional<QLineF> line = rule_place(canvas_, rule, way);
      return line && distance_to(*line, point) < 4;
    };
    QStringList lines;
    for (const Rule& mark : plot.marks) {
      if (near(mark, Qt::Vertical)) lines << mark.label + ", at " + number_text(mark.at);
    }
    for (const Rule& level : plot.references) {
      if (near(level, Qt::Horizontal)) lines << level.label + ": " + number_text(level.at);
    }
    if (!lines.isEmpty()) return lines.join('\n');
    const QPointF values = canvas_.values_at(point);
    if (!plot.x.hidden) lines << value_line(plot.x, "x", values.x());
    if (!plot.y.hidden) lines << value_line(plot.y, "y", values.y());
    return lines.join('\n');
  }

  std::shared_ptr<const Chart> chart_;
  PlotCanvas canvas_;
  PlotCanvas::Choices choices_;
};

}  // namespace

std::unique_ptr<Pane> make_chart_pane() { return std::make_unique<ChartPane>(); }

Drawing draw_on_new_canvas(const Chart& chart, const Frame& frame) {
  Drawing drawing;
  const auto draw = [&] {
    PlotCanvas canvas;
    canvas.set_chart(chart, frame);
    drawing = canvas.record();
  };
  const bool on_main_thread = QThread::currentThread() == qApp->thread();
  QMetaObject::invokeMethod(qApp, draw,
                            on_main_thread ? Qt::DirectConnection : Qt::BlockingQueuedConnection);
  return drawing;
}

}  // namespace patchscope
