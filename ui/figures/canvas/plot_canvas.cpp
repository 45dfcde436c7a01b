#include "ui/figures/canvas/plot_canvas.h"

#include <QtMath>
#include <algorithm>

#include "ui/figures/canvas/guides.h"
#include "ui/figures/canvas/series_layers.h"
#include "ui/figures/parts/lettering.h"
#include "ui/figures/parts/pixels.h"

namespace patchscope {
namespace {

/// The Ruler's round numbers, as many as the axis has room for.
class RoundTicker : public QCPAxisTicker {
 public:
  RoundTicker(Ruler ruler, Qt::Orientation way, QSizeF area, Style style)
      : ruler_(std::move(ruler)), way_(way), area_(area), style_(std::move(style)) {}

  void generate(const QCPRange& range, const QLocale& /*locale*/, QChar /*format*/,
                int /*precision*/, QVector<double>& ticks, QVector<double>* /*sub_ticks*/,
                QVector<QString>* labels) override {
    const std::vector<Tick> found = fitting_ticks(ruler_.over(range.lower, range.upper));
    const double room = way_ == Qt::Vertical ? 0.6 * area_.width()
                                             : area_.width() / std::max<double>(1, found.size()) -
                                                   0.4 * style_.font_size;
    const bool named = !ruler_.axis().names.isEmpty();
    ticks.clear();
    if (labels) labels->clear();
    for (const Tick& tick : found) {
      ticks << tick.value;
      if (labels) *labels << (named ? elided(tick.label, style_.font(), room) : tick.label);
    }
  }

 private:
  std::vector<Tick> fitting_ticks(const Ruler& shown) const {
    const double em = style_.font_size;
    if (way_ == Qt::Vertical) return shown.ticks(area_.height() / (2.3 * em));
    double pitch = std::min(4.5 * em, area_.width() / 4);
    for (const Tick& tick : shown.ticks(area_.width() / pitch)) {
      pitch = std::max(pitch, text_width(tick.label, style_.font()) + 1.2 * em);
    }
    return shown.ticks(area_.width() / pitch);
  }

  Ruler ruler_;
  Qt::Orientation way_;
  QSizeF area_;
  Style style_;
};

QSizeF with_aspect(const QSizeF& room, double aspect) {
  const QSizeF size = room.expandedTo({4, 4});
  return aspect > 0 ? QSizeF(aspect, 1).scaled(size, Qt::KeepAspectRatio) : size;
}

}  // namespace

PlotCanvas::PlotCanvas() {
  // QCustomPlot queues a first drawing into a buffer of its own, which nobody would see.
  QCoreApplication::removePostedEvents(this, QEvent::MetaCall);
  setAutoAddPlottableToLegend(false);
  setPlottingHint(QCP::phFastPolylines);
  axisRect()->setMinimumSize(1, 1);
  // The legend stands above the area, wherever a fixed aspect puts that.
  axisRect()->insetLayout()->take(legend);
  legend->setBorderPen(Qt::NoPen);
  legend->setBrush(Qt::NoBrush);
  legend->setMargins({});
  legend->setRowSpacing(0);
  legend->setFillOrder(QCPLegend::foColumnsFirst);
  add_guides(*this);
}

void PlotCanvas::set_chart(const Chart& chart, const Frame& frame, const Choices& choices) {
  chart_ = &chart;
  frame_ = frame;
  choices_ = choices;
  const QRectF room = chart.canvas_room(frame);
  const QSizeF size =
      with_aspect(room.marginsRemoved(chart.usual_margins(frame)).size(), chart.aspect());
  set_up_axis(*xAxis, choices.x, size);
  set_up_axis(*yAxis, choices.y, size);
  set_labels(size, frame.rect.width());
  yAxis->grid()->setVisible(chart.ruler(Qt::Vertical).axis().names.isEmpty() && !chart.polar() &&
                            !chart.plot().series.empty());

  legend->clearItems();
  clearPlottables();
  // QCustomPlot works in whole units.
  const QRect whole_units(QPoint(qCeil(room.left()), qCeil(room.top())),
                          QPoint(qFloor(room.right()) - 1, qFloor(room.bottom()) - 1));
  lay_out(whole_units, fill_legend(add_markers(*this)));
  add_curves(*this);
}

Ruler PlotCanvas::home(Qt::Orientation way) const {
  if (!chart_->polar()) return chart_->ruler(way);
  const bool half = way == Qt::Vertical && chart_->plot().shape == Plot::Shape::half_polar;
  return {Axis{.low = half ? 0.0 : -1.0, .high = 1, .hidden = true}, {}};
}

void PlotCanvas::set_up_axis(QCPAxis& axis, const std::optional<QCPRange>& range,
                             const QSizeF& size) {
  const Style& style = frame_.style;
  const Ruler ruler = home(axis.orientation());
  const Axis& own = ruler.axis();
  axis.setScaleType(own.logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
  axis.setRange(range.value_or(QCPRange(own.low, own.high)));
  axis.setRangeReversed(own.reversed);
  axis.setTicker(QSharedPointer<RoundTicker>::create(ruler, axis.orientation(), size, style));
  axis.setNumberFormat("g");  // Or a name such as "3e5" would be set as a power.
  axis.setTicks(!own.hidden);
  axis.setTickLabels(!own.hidden);
  axis.setSubTicks(false);
  axis.setPadding(0);
  axis.setTickLength(0, style.font_size / 4);
  axis.setTickLabelPadding(style.font_size / 4);
  axis.setTickLabelFont(style.font());
  axis.setTickLabelColor(style.muted());
  axis.setLabelFont(style.font());
  axis.setLabelColor(style.text());
  axis.setLabelPadding(style.font_size / (axis.orientation() == Qt::Vertical ? 3 : 5));
  axis.setBasePen(own.hidden ? QPen(Qt::NoPen) : QPen(style.muted(), 1));
  axis.setTickPen(QPen(style.muted(), 1));
  axis.grid()->setVisible(false);
  axis.grid()->setPen(QPen(style.grid(), 1));
  axis.grid()->setZeroLinePen(Qt::NoPen);
}

void PlotCanvas::set_labels(const QSizeF& size, double width) {
  const Plot& plot = chart_->plot();
  const QFont font = frame_.style.font();
  if (!chart_->polar()) {
    xAxis->setLabel(with_line_breaks(plot.x.label, font, width, 2));
    yAxis->setLabel(
        with_line_breaks(plot.y.label, font, size.height() + frame_.style.font_size, 2));
    return;
  }
  yAxis->setLabel({});
  xAxis->setLabel(elided("Radius: " + plot.y.label, font, width) + '\n' +
                  elided("Angle: " + plot.x.label, font, width));
  xAxis->setLabelPadding(qRound(1.3 * frame_.style.line_height()));
}

QSize PlotCanvas::fill_legend(const std::vector<QCPAbstractPlottable*>& keys) {
  const Style& style = frame_.style;
  const double em = style.font_size;
  const std::vector<int> entries = chart_->legend_entries();
  legend->setVisible(!entries.empty());
  legend->setFont(style.font());
  legend->setIconSize(qRound(Chart::kKeyWidth * em), qRound(style.line_height()));
  legend->setIconTextPadding(qRound(Chart::kKeyPadding * em));
  legend->setColumnSpacing(qRound(Chart::kLegendGap * em));
  legend->setWrap(chart_->legend_columns(frame_));
  const double room = frame_.rect.width() - (Chart::kKeyWidth + Chart::kKeyPadding) * em - 4;
  for (const int index : entries) {
    keys[index]->setName(elided(chart_->plot().series[index].name, style.font(), room));
    auto* item = new QCPPlottableLegendItem(legend, keys[index]);
    item->setTextColor(hides(index) ? style.series(Style::kNeutral) : style.text());
    legend->addItem(item);
  }
  return entries.empty() ? QSize(0, 0) : legend->minimumOuterSizeHint();
}

void PlotCanvas::lay_out(QRect room, const QSize& legend_size) {
  // QCustomPlot leaves out the numbers that pass its viewport, so that is larger than the room.
  const int slack = 20 * frame_.style.font_size;
  setViewport(room.adjusted(-slack, -slack, slack, slack));
  room.setTop(room.top() + legend_size.height());

  const QMargins usual = chart_->usual_margins(frame_).toMargins();
  const int least_left = chart_->polar() ? usual.left() : usual.right();
  axisRect()->setAutoMargins(QCP::msAll);
  axisRect()->setMinimumMargins({least_left, usual.top(), usual.right(), usual.top()});
  plotLayout()->setOuterRect(room);
  updateLayout();
  // A label is centred on its axis, so the margins that are now known limit its length.
  const QMargins found = axisRect()->margins();
  set_labels(with_aspect(area().size(), chart_->aspect()),
             room.width() - std::abs(found.left() - found.right()));
  updateLayout();
  if (chart_->aspect() > 0) {
    const QMargins margins = axisRect()->margins();
    const QSize size = with_aspect(room.marginsRemoved(margins).size(), chart_->aspect())
                           .toSize()
                           .grownBy(margins);
    axisRect()->setAutoMargins(QCP::msNone);
    plotLayout()->setOuterRect({placed(size, room, frame_).toPoint(), size});
    updateLayout();
  }

  outer_ = plotLayout()->outerRect().adjusted(0, -legend_size.height(), 0, 0);
  const int left = std::max(room.left(), axisRect()->right() - legend_size.width());
  legend->setOuterRect({QPoint(left, outer_.top()), legend_size});
  for (const auto phase : {QCPLayout::upPreparation, QCPLayout::upMargins, QCPLayout::upLayout}) {
    legend->update(phase);
  }
}

Drawing PlotCanvas::record() {
  Drawing drawing{QPicture(), outer_, area(), whole(), choices_.hidden};
  QCPPainter recorder(&drawing.picture);
  recorder.setMode(QCPPainter::pmVectorized, frame_.for_export);
  recorder.setMode(QCPPainter::pmNonCosmetic);
  recorder.setMode(QCPPainter::pmNoCaching);
  draw(&recorder);
  recorder.end();
  return drawing;
}

// The axes' last pixel is their bottom one, so the area begins one above the rectangle.
QRectF PlotCanvas::area() const { return QRectF(axisRect()->rect()).translated(0, -1); }

QRectF PlotCanvas::whole() const {
  if (!zoomed()) return area();
  const Axis x = home(Qt::Horizontal).axis();
  const Axis y = home(Qt::Vertical).axis();
  return QRectF(QPointF(xAxis->coordToPixel(x.low), yAxis->coordToPixel(y.low)),
                QPointF(xAxis->coordToPixel(x.high), yAxis->coordToPixel(y.high)))
      .normalized();
}

QPointF PlotCanvas::place_of(double x, double y) const {
  if (!chart_->polar()) return {xAxis->coordToPixel(x), yAxis->coordToPixel(y)};
  const double radius = std::clamp(chart_->ruler(Qt::Vertical).fraction(y), 0.0, 1.0);
  return {xAxis->coordToPixel(radius * std::cos(qDegreesToRadians(x))),
          yAxis->coordToPixel(radius * std::sin(qDegreesToRadians(x)))};
}

QPointF PlotCanvas::values_at(const QPointF& place) const {
  const QPointF plain(xAxis->pixelToCoord(place.x()), yAxis->pixelToCoord(place.y()));
  if (!chart_->polar()) return plain;
  const QLineF spoke(0, 0, plain.x(), -plain.y());
  return {spoke.angle(), chart_->ruler(Qt::Vertical).value(spoke.length())};
}

std::optional<int> PlotCanvas::legend_entry_at(const QPointF& place) const {
  const std::vector<int> entries = chart_->legend_entries();
  for (int i = 0; i < std::ssize(entries); ++i) {
    if (legend->item(i)->outerRect().contains(place.toPoint())) return entries[i];
  }
  return std::nullopt;
}

std::optional<QLineF> cut_to(const QRectF& rect, const QLineF& line) {
  if (!std::isfinite(line.dx() + line.dy())) return std::nullopt;
  constexpr double kSlack = 1e-4;
  double enter = 0;
  double leave = 1;
  for (const auto& [start, change, low, high] :
       {std::array{line.x1(), line.dx(), rect.left() - kSlack, rect.right() + kSlack},
        std::array{line.y1(), line.dy(), rect.top() - kSlack, rect.bottom() + kSlack}}) {
    if (change == 0 && (start < low || start > high)) return std::nullopt;
    if (change == 0) continue;
    enter = std::max(enter, std::min((low - start) / change, (high - start) / change));
    leave = std::min(leave, std::max((low - start) / change, (high - start) / change));
  }
  if (enter > leave) return std::nullopt;
  return QLineF(line.pointAt(enter), line.pointAt(leave));
}

}  // namespace patchscope
