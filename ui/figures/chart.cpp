#include "ui/figures/chart.h"

#include <QPainter>
#include <algorithm>

#include "ui/figures/canvas/chart_pane.h"
#include "ui/figures/parts/colour_bar.h"
#include "ui/figures/parts/lettering.h"

namespace patchscope {
namespace {

// In ems.
constexpr double kLowestPrintedPlot = 14;
constexpr double kTallestPrintedPlot = 24;
constexpr double kTallestPrintedSquare = 42;

std::pair<Extent, Extent> extents_of(const Plot& plot) {
  Extent across;
  Extent up;
  const auto add = [](Extent& extent, const Axis& axis, double value) {
    if (!axis.logarithmic || value > 0) extent.add(value);
  };
  for (const Series& series : plot.series) {
    const bool bars = series.kind == Series::Kind::bars;
    const double half_bar = bars && series.x.size() > 1 ? (series.x[1] - series.x[0]) / 2 : 0;
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      for (const double side : {-1, 1}) {
        add(across, plot.x, series.x[i] + side * half_bar);
        add(up, plot.y, series.y[i] + side * (series.error.empty() ? 0 : series.error[i]));
      }
    }
    if (bars) add(up, plot.y, 0);
  }
  for (const Rule& mark : plot.marks) add(across, plot.x, mark.at);
  for (const Rule& reference : plot.references) add(up, plot.y, reference.at);
  return {across, up};
}

}  // namespace

Chart::Chart(Plot plot, double aspect) : plot_(std::move(plot)), aspect_(aspect) {
  Extent values;
  for (const Series& series : plot_.series) {
    for (const double value : series.values) values.add(value);
  }
  colour_bar_ = !values.empty();
  plot_.scale = plot_.scale.fitted(values.least, values.most);
  std::tie(across_, up_) = extents_of(plot_);
  if (polar()) up_.add(0);
  x_ = Ruler(plot_.x, across_);
  y_ = Ruler(plot_.y, up_);
}

bool Chart::polar() const {
  return plot_.shape == Plot::Shape::polar || plot_.shape == Plot::Shape::half_polar;
}

void Chart::paint(QPainter& painter, const Frame& frame) const {
  paint(painter, draw_on_new_canvas(*this, frame), frame);
}

void Chart::paint(QPainter& painter, const Drawing& drawing, const Frame& frame) const {
  painter.save();
  if (drawing.whole != drawing.area) painter.setClipRect(drawing.area, Qt::IntersectClip);
  paint_behind(painter, drawing, frame);
  painter.restore();

  painter.save();
  // Playing a picture scales it by the two resolutions.
  painter.scale(1.0 * drawing.picture.logicalDpiX() / painter.device()->logicalDpiX(),
                1.0 * drawing.picture.logicalDpiY() / painter.device()->logicalDpiY());
  painter.setBrush(Qt::NoBrush);
  painter.drawPicture(0, 0, drawing.picture);
  painter.restore();

  QRectF note = frame.rect;
  note.setTop(drawing.outer.top() - note_height(frame));
  painter.setFont(frame.style.font());
  painter.setPen(frame.style.muted());
  draw_wrapped(painter, note, aspect_ > 0 ? Qt::AlignHCenter : Qt::AlignRight,
               frame.words(plot_.note));
  if (!colour_bar_) return;
  draw_colour_bar(painter, drawing.area.center().x(), drawing.outer.bottom(), plot_.scale, frame);
}

double Chart::natural_height(const Frame& frame) const {
  const double em = frame.style.font_size;
  const double width = frame.rect.width();
  const double rows = std::ceil(1.0 * legend_entries().size() / legend_columns(frame));
  const double extras = note_height(frame) + rows * frame.style.line_height() +
                        (colour_bar_ ? colour_bar_height(frame.style) : 0);
  if (aspect_ == 0) {
    return extras +
           std::clamp(width / plot_.aspect, kLowestPrintedPlot * em, kTallestPrintedPlot * em);
  }
  const QMarginsF margins = usual_margins(frame);
  const double area = std::max(width - margins.left() - margins.right(), em) / aspect_;
  return extras + std::min(area + margins.top() + margins.bottom(), kTallestPrintedSquare * em);
}

Wording Chart::wording() const {
  return plot_.note.isEmpty() ? Wording{} : Wording{.notes = {plot_.note}};
}

std::vector<int> Chart::legend_entries() const {
  std::vector<int> entries;
  if (plot_.series.size() < 2) return entries;
  for (int index = 0; index < std::ssize(plot_.series); ++index) {
    const Series& series = plot_.series[index];
    // Series of one name, such as the seeds of a condition, share an entry.
    const bool first = &*std::ranges::find(plot_.series, series.name, &Series::name) == &series;
    if (first && !series.name.isEmpty() && series.values.empty()) entries.push_back(index);
  }
  return entries;
}

int Chart::legend_columns(const Frame& frame) const {
  const double em = frame.style.font_size;
  const std::vector<int> entries = legend_entries();
  double widest = 1;
  double all = 0;
  for (const int index : entries) {
    const double width = text_width(plot_.series[index].name, frame.style.font()) +
                         (kKeyWidth + kKeyPadding + kLegendGap) * em + 2;
    widest = std::max(widest, width);
    all += width;
  }
  const double room = frame.rect.width() + kLegendGap * em;
  return std::max(1, static_cast<int>(all <= room ? std::ssize(entries) : room / widest));
}

double Chart::note_height(const Frame& frame) const {
  return wrapped_height(frame.words(plot_.note), frame.style.font(), frame.rect.width());
}

QRectF Chart::canvas_room(const Frame& frame) const {
  return frame.rect.adjusted(0, note_height(frame), 0,
                             colour_bar_ ? -colour_bar_height(frame.style) : 0);
}

QMarginsF Chart::usual_margins(const Frame& frame) const {
  const double em = frame.style.font_size;
  const double line = frame.style.line_height();
  if (polar()) return {3 * em, 1.2 * line, 3 * em, 3.4 * line};
  const auto label = [&](const Axis& axis) { return axis.label.isEmpty() ? 0 : line + 0.2 * em; };
  // The first and the last number of an axis reach past its ends.
  const double overhang = plot_.x.hidden ? 1 : 1.5 * em;
  return {std::max(overhang, label(plot_.y) + (plot_.y.hidden ? 0 : 2.5 * em)),
          plot_.y.hidden ? 2 : 0.7 * em, overhang,
          label(plot_.x) + (!plot_.x.hidden  ? line + 0.5 * em
                            : plot_.y.hidden ? 1
                                             : 0.6 * em)};
}

}  // namespace patchscope
