#include "ui/figures/canvas/guides.h"

#include <algorithm>
#include <array>

#include "ui/figures/parts/lettering.h"

namespace patchscope {
namespace {

/// A layer that one function paints.
class Guide : public QCPLayerable {
 public:
  using Paint = void (*)(QPainter&, const PlotCanvas&);

  Guide(PlotCanvas& canvas, const char* layer, bool smooth, Paint paint)
      : QCPLayerable(&canvas, layer), canvas_(canvas), smooth_(smooth), paint_(paint) {}

 private:
  void applyDefaultAntialiasingHint(QCPPainter* painter) const override {
    painter->setAntialiasing(smooth_);
  }
  void draw(QCPPainter* painter) override {
    painter->setFont(canvas_.frame().style.font());
    paint_(*painter, canvas_);
  }

  const PlotCanvas& canvas_;
  bool smooth_;
  Paint paint_;
};

/// Finds room for labels inside the area.
class LabelPlacer {
 public:
  LabelPlacer(QPainter& painter, const PlotCanvas& canvas) : painter_(painter), canvas_(canvas) {
    const Plot& plot = canvas.chart().plot();
    for (int index = 0; index < std::ssize(plot.series); ++index) {
      if (!canvas.hides(index)) avoid(plot.series[index]);
    }
    for (const Rule& rule : plot.references) {
      if (const auto line = rule_place(canvas, rule, Qt::Horizontal)) rules_.push_back(*line);
    }
    for (const Rule& rule : plot.marks) {
      if (const auto line = rule_place(canvas, rule, Qt::Vertical)) rules_.push_back(*line);
    }
  }

  QSizeF size_of(const QString& label) const {
    const Style& style = canvas_.frame().style;
    const double width = text_width(label, style.font()) + 0.4 * style.font_size;
    return {std::min(width, canvas_.area().width() - 2), 1.1 * style.font_size};
  }

  /// At the first of these top left corners where it covers least. With no room it is left out.
  void place(const QString& label, const std::vector<QPointF>& corners) {
    std::optional<QRectF> best;
    std::array<bool, 3> least{};
    for (const QPointF& corner : corners) {
      const QRectF rect(corner, size_of(label));
      const auto overlaps = [&](const QRectF& other) { return other.intersects(rect); };
      if (!canvas_.area().adjusted(-1, -1, 1, 1).contains(rect)) continue;
      if (std::ranges::any_of(taken_, overlaps)) continue;
      const std::array harm{covers(rect, curves_), covers(rect, band_edges_), covers(rect, rules_)};
      if (best && harm >= least) continue;
      best = rect;
      least = harm;
      if (std::ranges::count(harm, true) == 0) break;
    }
    if (!best || label.isEmpty()) return;
    taken_.push_back(*best);
    draw_line(painter_, *best, Qt::AlignHCenter, label);
  }

 private:
  void avoid(const Series& series) {
    const bool joined = series.kind == Series::Kind::line;
    for (const int side : series.error.empty() ? std::vector{0} : std::vector{-1, 0, 1}) {
      QPointF last(qQNaN(), 0);
      for (std::size_t i = 0; i < series.x.size(); ++i) {
        const QPointF point =
            canvas_.place_of(series.x[i], series.y[i] + (side == 0 ? 0 : side * series.error[i]));
        (side == 0 ? curves_ : band_edges_)
            .emplace_back(joined && std::isfinite(last.x() + last.y()) ? last : point, point);
        last = point;
      }
    }
  }

  static bool covers(const QRectF& rect, const std::vector<QLineF>& lines) {
    return std::ranges::any_of(lines,
                               [&](const QLineF& line) { return cut_to(rect, line).has_value(); });
  }

  QPainter& painter_;
  const PlotCanvas& canvas_;
  std::vector<QLineF> curves_;
  std::vector<QLineF> band_edges_;
  std::vector<QLineF> rules_;
  std::vector<QRectF> taken_;
};

void paint_rules(QPainter& painter, const PlotCanvas& canvas) {
  const Plot& plot = canvas.chart().plot();
  const auto paint = [&](const std::vector<Rule>& rules, Qt::Orientation way, Qt::PenStyle dashes) {
    painter.setPen(QPen(canvas.frame().style.series(Style::kNeutral), 1, dashes));
    for (const Rule& rule : rules) {
      if (const auto line = rule_place(canvas, rule, way)) painter.drawLine(*line);
    }
  };
  paint(plot.marks, Qt::Vertical, Qt::DotLine);
  paint(plot.references, Qt::Horizontal, Qt::DashLine);
}

void paint_rule_labels(QPainter& painter, const PlotCanvas& canvas) {
  constexpr int kPlacesAlong = 12;
  const Plot& plot = canvas.chart().plot();
  if (plot.references.empty() && plot.marks.empty()) return;
  painter.setPen(canvas.frame().style.muted());
  LabelPlacer placer(painter, canvas);
  const QRectF area = canvas.area();
  for (const Rule& reference : plot.references) {
    const auto line = rule_place(canvas, reference, Qt::Horizontal);
    if (!line) continue;
    const QSizeF size = placer.size_of(reference.label);
    // Between two close lines, a label could belong to either.
    const bool crowded_above = std::ranges::any_of(plot.references, [&](const Rule& other) {
      const double higher = line->y1() - canvas.place_of(0, other.at).y();
      return higher > 0 && higher < 2.5 * size.height();
    });
    std::array tops{line->y1() - size.height() - 1, line->y1() + 1};
    if (crowded_above) std::swap(tops[0], tops[1]);
    std::vector<QPointF> corners;
    for (int along = kPlacesAlong; along >= 0; --along) {
      const double left = area.left() + along * (area.width() - size.width()) / kPlacesAlong;
      for (const double top : tops) corners.emplace_back(left, top);
    }
    // Where a curve's band runs along the line, the label stands a little further off.
    for (const QPointF& corner : std::vector(corners)) {
      corners.push_back(corner +
                        QPointF(0, (corner.y() < line->y1() ? -0.6 : 0.6) * size.height()));
    }
    placer.place(reference.label, corners);
  }
  // The latest marks matter most, so they choose first.
  for (const Rule& mark : std::vector(plot.marks.rbegin(), plot.marks.rend())) {
    const auto line = rule_place(canvas, mark, Qt::Vertical);
    if (!line) continue;
    const QSizeF size = placer.size_of(mark.label);
    std::vector<QPointF> corners;
    for (int row = 1; row * (size.height() + 1) < area.height(); ++row) {
      const double top = area.bottom() - row * (size.height() + 1);
      corners.insert(corners.end(), {{line->x1() + 1, top}, {line->x1() - size.width() - 1, top}});
    }
    placer.place(mark.label, corners);
  }
}

/// QCustomPlot's own polar axes are a preview that cannot show half a disc.
void paint_polar_grid(QPainter& painter, const PlotCanvas& canvas) {
  constexpr int kSpokeDegrees = 45;
  if (!canvas.chart().polar()) return;
  const Style& style = canvas.frame().style;
  const double em = style.font_size;
  const bool half = canvas.chart().plot().shape == Plot::Shape::half_polar;
  const Ruler& radii = canvas.chart().ruler(Qt::Vertical);
  const QRectF area = canvas.area();
  const QPointF centre = canvas.place_of(0, radii.axis().low);
  const double radius = canvas.whole().width() / 2;
  const std::vector<Tick> rings = radii.ticks(radius / (3.2 * em));
  const auto label = [&](const QPointF& middle, const QString& text) {
    painter.setPen(style.muted());
    draw_line(painter, {middle - QPointF(3 * em, em), QSizeF(6 * em, 2 * em)}, Qt::AlignHCenter,
              text);
  };
  const auto ring = [&](double fraction, const QColor& colour) {
    const QPointF reach(radius * fraction, radius * fraction);
    painter.setPen(QPen(colour, 1));
    painter.drawArc(QRectF(centre - reach, centre + reach), 0, 16 * (half ? 180 : 360));
  };

  painter.save();
  if (canvas.zoomed()) painter.setClipRect(area);
  painter.setBrush(Qt::NoBrush);
  for (const Tick& tick : rings) ring(radii.fraction(tick.value), style.grid());
  ring(1, style.muted());
  painter.restore();

  for (int degrees = 0; degrees < (half ? 181 : 360); degrees += kSpokeDegrees) {
    const QPointF rim = canvas.place_of(degrees, radii.axis().high);
    const auto spoke = cut_to(area, {centre, rim});
    if (!spoke) continue;
    const bool base = half && degrees % 180 == 0;
    painter.setPen(QPen(base ? style.muted() : style.grid(), 1));
    painter.drawLine(*spoke);
    const QString text = QString::number(degrees) + "°";
    const QPointF outward = (rim - centre) / radius;
    const double sideways = 0.35 * em + text_width(text, style.font()) / 2;
    label(spoke->p2() +
              QPointF(outward.x() * sideways, outward.y() * 0.85 * em - (base ? 0.4 * em : 0)),
          text);
  }
  // Zoomed in, the rings are numbered where they pass the middle of the view.
  const double degrees = canvas.zoomed() ? canvas.values_at(area.center()).x() : 0;
  for (const Tick& tick : rings) {
    const QPointF place = canvas.place_of(degrees, tick.value);
    const bool crowded = !half && radii.fraction(tick.value) > 0.95;
    if (!crowded && cut_to(area, {place, place})) label(place + QPointF(0, 0.8 * em), tick.label);
  }
}

}  // namespace

void add_guides(PlotCanvas& canvas) {
  new Guide(canvas, "grid", true, paint_polar_grid);
  new Guide(canvas, "main", false, paint_rules);
  new Guide(canvas, "legend", true, paint_rule_labels);
}

std::optional<QLineF> rule_place(const PlotCanvas& canvas, const Rule& rule, Qt::Orientation way) {
  const QRectF area = canvas.area();
  const QPointF at = canvas.place_of(rule.at, rule.at);
  return cut_to(area, way == Qt::Vertical ? QLineF(at.x(), area.top(), at.x(), area.bottom())
                                          : QLineF(area.left(), at.y(), area.right(), at.y()));
}

}  // namespace patchscope
