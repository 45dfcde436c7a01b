#include "ui/figures/parts/curves.h"

#include <qcustomplot.h>

#include <QPicture>
#include <algorithm>

namespace patchscope {
namespace {

constexpr int kDenseLine = 400;  // Points, past which a line is drawn thin.

bool is_finite(const QPointF& point) { return std::isfinite(point.x() + point.y()); }

double clamped_share(double share) { return std::isnan(share) ? 0 : std::clamp(share, 0.0, 1.0); }

void set_up_axis(QCPAxis& axis, const Ruler& ruler, const std::vector<Tick>& ticks,
                 const Style& style) {
  const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  for (const Tick& tick : ticks) ticker->addTick(clamped_share(tick.share), tick.label);
  const QPen line(style.muted(), 1);
  axis.setVisible(!ruler.axis().hidden);
  axis.setRange(0, 1);
  axis.setTicker(ticker);
  axis.setSubTicks(false);
  axis.setTickLength(0, style.font_size / 4);
  axis.setTickLabelPadding(style.font_size / 4);
  axis.setTickLabelFont(style.font());
  axis.setTickLabelColor(style.muted());
  axis.setBasePen(line);
  axis.setTickPen(line);
  axis.grid()->setPen(QPen(style.grid(), 1));
  axis.grid()->setZeroLinePen(Qt::NoPen);
}

QCPCurve* add_path(QCustomPlot& canvas, const QPolygonF& path, const QPen& pen) {
  auto* curve = new QCPCurve(canvas.xAxis, canvas.yAxis);
  for (const QPointF& point : path) curve->addData(point.x(), point.y());
  curve->setPen(pen);
  return curve;
}

void add_band(QCustomPlot& canvas, const Series& series, const Axes& axes, const Style& style) {
  QPolygonF outline;
  for (const double side : {1, -1}) {
    QPolygonF edge;
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      if (!std::isfinite(series.x[i] + series.y[i] + series.error[i])) continue;
      const QPointF point = axes.shares(series.x[i], series.y[i] + side * series.error[i]);
      edge << QPointF(clamped_share(point.x()), clamped_share(point.y()));
    }
    if (side < 0) std::ranges::reverse(edge);
    outline << edge;
  }
  // A curve with no pen has no fill either.
  add_path(canvas, outline, QPen(Qt::transparent))->setBrush(series_fill(series, style));
}

void add_line(QCustomPlot& canvas, const Series& series, const Axes& axes, const Frame& frame) {
  QPolygonF path;
  for (std::size_t i = 1; i < series.x.size(); ++i) {
    const std::optional<QLineF> piece = cut_to_area(
        {axes.shares(series.x[i - 1], series.y[i - 1]), axes.shares(series.x[i], series.y[i])});
    if (!piece) continue;
    if (!path.isEmpty() && path.last() != piece->p1()) path << QPointF(0.5, qQNaN());
    if (path.isEmpty() || path.last() != piece->p1()) path << piece->p1();
    path << piece->p2();
  }
  QPen pen = series_pen(series, frame.style);
  // Qt draws a line of one device pixel thirty times as fast as a wider one.
  if (!frame.for_export && std::ssize(series.x) > kDenseLine) pen.setWidthF(1 / frame.pixel_ratio);
  add_path(canvas, path, pen);
}

/// As one outline, so that no seam shows between the bars of a histogram.
void add_bars(QCustomPlot& canvas, const Plot& plot, int index, const Axes& axes,
              const Style& style) {
  const Series& series = plot.series[index];
  const double base = clamped_share(axes.y.share(0));
  QPolygonF outline;
  for (const QRectF& bar : bar_shapes(plot, index, axes)) {
    if (bar.isNull()) continue;
    const QPointF start(bar.left(), base);
    const bool joined = !outline.isEmpty() && std::abs(outline.last().x() - start.x()) < 1e-6;
    if (joined) outline.removeLast();
    if (!joined) outline << start;
    const double end = bar.top() + bar.bottom() - base;
    outline << QPointF(bar.left(), end) << QPointF(bar.right(), end) << QPointF(bar.right(), base);
  }
  add_path(canvas, outline, QPen(Qt::transparent))->setBrush(series_fill(series, style));
}

void add_rules(QCustomPlot& canvas, const Plot& plot, const Axes& axes, const Style& style) {
  const auto add = [&](const QPointF& from, const QPointF& to, Qt::PenStyle dashes) {
    if (!in_area(from)) return;
    add_path(canvas, QPolygonF() << from << to, QPen(style.series(Style::kNeutral), 1, dashes))
        ->setAntialiased(false);
  };
  for (const Rule& mark : plot.marks) {
    add({axes.x.share(mark.at), 0}, {axes.x.share(mark.at), 1}, Qt::DotLine);
  }
  for (const Rule& reference : plot.references) {
    add({0, axes.y.share(reference.at)}, {1, axes.y.share(reference.at)}, Qt::DashLine);
  }
}

QPicture recorded(const Plot& plot, const Axes& axes, const Frame& frame) {
  QCustomPlot canvas;
  canvas.setBackground(QBrush(Qt::NoBrush));
  canvas.setPlottingHint(QCP::phFastPolylines);
  canvas.axisRect()->setAutoMargins(QCP::msNone);
  canvas.axisRect()->setMinimumMargins({});
  canvas.axisRect()->setMargins({});
  canvas.axisRect()->setMinimumSize(1, 1);
  set_up_axis(*canvas.xAxis, axes.x, axes.x_ticks, frame.style);
  set_up_axis(*canvas.yAxis, axes.y, axes.y_ticks, frame.style);
  canvas.xAxis->grid()->setVisible(false);
  canvas.yAxis->grid()->setVisible(!axes.polar() && !plot.series.empty());
  if (axes.polar()) {
    canvas.xAxis->setVisible(false);
    canvas.yAxis->setVisible(false);
  }

  for (int i = 0; i < std::ssize(plot.series); ++i) {
    const Series& series = plot.series[i];
    if (series.kind == Series::Kind::bars) add_bars(canvas, plot, i, axes, frame.style);
    if (series.kind == Series::Kind::line && !series.error.empty())
      add_band(canvas, series, axes, frame.style);
  }
  add_rules(canvas, plot, axes, frame.style);
  for (const Series& series : plot.series) {
    if (series.kind == Series::Kind::line) add_line(canvas, series, axes, frame);
  }

  // The margins are wide because QCustomPlot leaves out numbers that pass its edge.
  const int margin = 20 * frame.style.font_size;
  canvas.axisRect()->setMargins({margin, margin, margin, margin});
  QPicture picture;
  QCPPainter recorder(&picture);
  recorder.setMode(QCPPainter::pmVectorized, frame.for_export);
  recorder.setMode(QCPPainter::pmNonCosmetic);
  recorder.translate(axes.area.topLeft() - QPointF(margin, margin - 1));
  canvas.toPainter(&recorder, qRound(axes.area.width()) + 2 * margin,
                   qRound(axes.area.height()) + 2 * margin);
  recorder.end();
  return picture;
}

}  // namespace

// Liang and Barsky's method.
std::optional<QLineF> cut_to_area(const QLineF& line) {
  if (!is_finite(line.p1()) || !is_finite(line.p2())) return std::nullopt;
  if (in_area(line.p1()) && in_area(line.p2())) return line;
  double enter = 0;
  double leave = 1;
  for (const auto& [start, change] : {std::pair(line.x1(), line.dx()), {line.y1(), line.dy()}}) {
    if (change == 0 && (start < 0 || start > 1)) return std::nullopt;
    if (change == 0) continue;
    enter = std::max(enter, std::min(-start / change, (1 - start) / change));
    leave = std::min(leave, std::max(-start / change, (1 - start) / change));
  }
  if (enter > leave) return std::nullopt;
  return QLineF(line.pointAt(enter), line.pointAt(leave));
}

std::vector<QRectF> bar_shapes(const Plot& plot, int index, const Axes& axes) {
  const Series& series = plot.series[index];
  const bool categories = !plot.x.names.isEmpty();
  double width = series.x.size() > 1 ? qInf() : 0.5;
  for (std::size_t i = 1; i < series.x.size(); ++i) {
    width = std::min(width, std::abs(axes.x.share(series.x[i]) - axes.x.share(series.x[i - 1])));
  }
  double shift = 0;
  if (categories) {
    // The bars of one category stand side by side.
    const auto are_bars = [](const Series& other) { return other.kind == Series::Kind::bars; };
    const auto count = static_cast<double>(std::ranges::count_if(plot.series, are_bars));
    const auto place = std::count_if(plot.series.begin(), plot.series.begin() + index, are_bars);
    width = 0.75 * std::abs(axes.x.share(1) - axes.x.share(0)) / count;
    shift = (static_cast<double>(place) - (count - 1) / 2) * width;
  }
  width *= series.size;

  const double base = clamped_share(axes.y.share(0));
  std::vector<QRectF> bars(series.x.size());
  for (std::size_t i = 0; i < bars.size(); ++i) {
    const double middle = axes.x.share(series.x[i]) + shift;
    if (!std::isfinite(middle + series.y[i]) || std::abs(middle - 0.5) > 0.5 + width / 2) continue;
    const QPointF end(clamped_share(middle + width / 2), clamped_share(axes.y.share(series.y[i])));
    bars[i] = QRectF(QPointF(clamped_share(middle - width / 2), base), end).normalized();
  }
  return bars;
}

QPen series_pen(const Series& series, const Style& style) {
  const bool dense = series.kind == Series::Kind::line && std::ssize(series.x) > kDenseLine;
  return {style.series(series.colour), (dense ? 1 : 1.8) * series.size,
          series.dashed ? Qt::DashLine : Qt::SolidLine, series.dashed ? Qt::FlatCap : Qt::RoundCap,
          Qt::RoundJoin};
}

QColor series_fill(const Series& series, const Style& style) {
  QColor colour = style.series(series.colour);
  colour.setAlphaF(series.kind == Series::Kind::bars ? 0.6F : 0.2F);
  return colour;
}

void draw_curves(QPainter& painter, const Plot& plot, const Axes& axes, const Frame& frame) {
  QPicture picture;
  const bool on_main_thread = QThread::currentThread() == qApp->thread();
  QMetaObject::invokeMethod(
      qApp, [&] { picture = recorded(plot, axes, frame); },
      on_main_thread ? Qt::DirectConnection : Qt::BlockingQueuedConnection);
  painter.save();
  // Playing a picture scales it by the two resolutions.
  painter.scale(1.0 * picture.logicalDpiX() / painter.device()->logicalDpiX(),
                1.0 * picture.logicalDpiY() / painter.device()->logicalDpiY());
  painter.setBrush(Qt::NoBrush);
  painter.drawPicture(0, 0, picture);
  painter.restore();
}

}  // namespace patchscope
