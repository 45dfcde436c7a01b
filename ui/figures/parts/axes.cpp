#include "ui/figures/parts/axes.h"

#include <QPainter>
#include <QtMath>
#include <algorithm>

#include "ui/figures/parts/lettering.h"
#include "ui/figures/parts/pixels.h"

namespace patchscope {
namespace {

constexpr int kSpokeDegrees = 45;

double widest_tick(const std::vector<Tick>& ticks, const QFont& font) {
  double width = 0;
  for (const Tick& tick : ticks) width = std::max(width, text_width(tick.label, font));
  return width;
}

/// An upright label may take two lines, since it has only the plot's height.
double upright_label_room(const QString& label, double length, const Style& style) {
  if (label.isEmpty()) return 0;
  return std::min(wrapped_height(label, style.font(), length), 2 * style.line_height()) +
         0.25 * style.font_size;
}

/// The labels that stand below the area, each on lines of its own.
QStringList level_labels(const Axes& axes) {
  const QString& across = axes.x.axis().label;
  const QString& up = axes.y.axis().label;
  if (!axes.polar()) return {across};
  return {up.isEmpty() ? up : "Radius: " + up, across.isEmpty() ? across : "Angle: " + across};
}

double level_label_room(const Axes& axes, double width, const Style& style) {
  double height = 0;
  for (const QString& label : level_labels(axes))
    height += wrapped_height(label, style.font(), width);
  return height;
}

void draw_polar_grid(QPainter& painter, const Axes& axes, const Style& style) {
  const bool half = axes.shape == Plot::Shape::half_polar;
  const double em = style.font_size;
  const QPointF centre = axes.point(axes.polar_shares(0, 0));
  const double radius = axes.area.width() / 2;
  const auto ring = [&](double share) {
    const QPointF reach(radius * share, radius * share);
    painter.drawArc(QRectF(centre - reach, centre + reach), 0, 16 * (half ? 180 : 360));
  };
  const auto label = [&](const QPointF& middle, const QString& text) {
    draw_line(painter, {middle - QPointF(3 * em, em), QSizeF(6 * em, 2 * em)}, Qt::AlignHCenter,
              text);
  };

  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen(style.grid(), 1));
  for (const Tick& tick : axes.y_ticks) ring(tick.share);
  for (int degrees = 0; degrees < (half ? 181 : 360); degrees += kSpokeDegrees) {
    const QPointF rim = axes.point(axes.polar_shares(degrees, 1));
    painter.setPen(QPen(half && degrees % 180 == 0 ? style.muted() : style.grid(), 1));
    painter.drawLine(centre, rim);
    const QString text = QString::number(degrees) + "°";
    const QPointF outward = (rim - centre) / radius;
    const double lift = half && degrees % 180 == 0 ? 0.4 * em : 0;
    const double sideways = 0.35 * em + text_width(text, style.font()) / 2;
    painter.setPen(style.muted());
    label(rim + QPointF(outward.x() * sideways, outward.y() * 0.85 * em - lift), text);
  }
  painter.setPen(QPen(style.muted(), 1));
  ring(1);
  for (const Tick& tick : axes.y_ticks) {
    if (half || tick.share < 0.95)
      label(centre + QPointF(radius * tick.share, 0.8 * em), tick.label);
  }
}

}  // namespace

Axes::Axes(const Ruler& across, const Ruler& up, Plot::Shape shape, const QRectF& room,
           const Frame& frame, double aspect)
    : x(across), y(up), shape(shape) {
  if (polar()) {
    lay_out_polar(room, frame);
    return;
  }
  if (const Zoom& zoom = frame.zoom; zoom.factor > 1) {
    x = x.part(zoom.corner.x(), zoom.corner.x() + 1.0 / zoom.factor);
    y = y.part(1 - zoom.corner.y() - 1.0 / zoom.factor, 1 - zoom.corner.y());
  }
  lay_out_cartesian(room, shape == Plot::Shape::square ? 1 : aspect, frame);
}

// QCustomPlot places its axes at whole units.
void Axes::fit(const QRectF& room, double aspect, const Frame& frame) {
  const QRectF inner = room.marginsRemoved(margins);
  QSizeF size = inner.size().expandedTo({4, 4});
  if (aspect > 0) size = QSizeF(aspect, 1).scaled(size, Qt::KeepAspectRatio);
  area = {placed(size, inner, frame).toPoint(), size.toSize().expandedTo({1, 1})};
}

void Axes::lay_out_polar(const QRectF& room, const Frame& frame) {
  const Style& style = frame.style;
  const double side = text_width("180°", style.font()) + 0.5 * style.font_size;
  const double line = style.line_height();
  margins = {side, 1.2 * line, side, 1.2 * line + level_label_room(*this, room.width(), style)};
  fit(room, shape == Plot::Shape::polar ? 1 : 2, frame);
  y_ticks = y.ticks(area.width() / 2 / (3.2 * style.font_size));
}

void Axes::lay_out_cartesian(const QRectF& room, double aspect, const Frame& frame) {
  const Style& style = frame.style;
  const QFont font = style.font();
  const double em = style.font_size;
  const double line = style.line_height();
  const double numbers = x.axis().hidden ? 0 : 0.5 * em + line;
  margins = {0, y.axis().hidden ? 1 : 0.6 * em, 1,
             numbers + 1 + level_label_room(*this, room.width(), style)};

  // The numbers on each axis set the room for the other, so the second pass has both.
  for (int pass = 0; pass < 2; ++pass) {
    fit(room, aspect, frame);
    y_ticks = y.ticks(area.height() / (2.3 * em));
    for (Tick& tick : y_ticks) tick.label = elided(tick.label, font, 0.4 * room.width());
    const double label = upright_label_room(y.axis().label, outer().height(), style);
    margins.setLeft(label + (y.axis().hidden ? 1 : widest_tick(y_ticks, font) + 0.8 * em));

    const double width = std::min(area.width(), room.width() - margins.left());
    x_ticks = x.ticks(width / (4.5 * em));
    x_ticks = x.ticks(width / std::max(4.5 * em, widest_tick(x_ticks, font) + 1.5 * em));
    double overhang = 1;
    for (Tick& tick : x_ticks) {
      if (!x.axis().names.isEmpty()) {
        tick.label =
            elided(tick.label, font, width / static_cast<double>(x_ticks.size()) - 0.4 * em);
      }
      const double half = text_width(tick.label, font) / 2 + 1;
      overhang = std::max(overhang, half - (1 - tick.share) * width);
      margins.setLeft(std::max(margins.left(), half - tick.share * width));
    }
    margins.setRight(x.axis().hidden ? 1 : std::max(overhang, em));
  }
  fit(room, aspect, frame);
}

QPointF Axes::polar_shares(double degrees, double radius_share) const {
  const double across = radius_share * std::cos(qDegreesToRadians(degrees));
  const double up = radius_share * std::sin(qDegreesToRadians(degrees));
  return {0.5 + across / 2, shape == Plot::Shape::polar ? 0.5 + up / 2 : up};
}

QPointF Axes::shares(double x_value, double y_value) const {
  if (!polar()) return {x.share(x_value), y.share(y_value)};
  return polar_shares(x_value, std::clamp(y.share(y_value), 0.0, 1.0));
}

QPointF Axes::point(const QPointF& shares) const {
  return {area.left() + shares.x() * area.width(), area.bottom() - shares.y() * area.height()};
}

QPointF Axes::values(const QPointF& point) const {
  if (polar()) {
    const QLineF spoke(this->point(polar_shares(0, 0)), point);
    return {spoke.angle(), y.value(2 * spoke.length() / area.width())};
  }
  return {x.value((point.x() - area.left()) / area.width()),
          y.value((area.bottom() - point.y()) / area.height())};
}

bool in_area(const QPointF& shares) {
  return std::abs(shares.x() - 0.5) <= 0.500001 && std::abs(shares.y() - 0.5) <= 0.500001;
}

void draw_axis_titles(QPainter& painter, const Axes& axes, const Frame& frame) {
  const Style& style = frame.style;
  const double line = style.line_height();
  const QRectF outer = axes.outer();
  // Centred on the area, unless that would push it out of the figure.
  const auto span = [&](const QString& text, double middle, double from, double to) {
    const double length = std::min(text_width(text, style.font()) + 1, to - from);
    return std::pair(std::max(from, std::min(middle - length / 2, to - length)), length);
  };

  painter.save();
  painter.setFont(style.font());
  if (axes.polar()) draw_polar_grid(painter, axes, style);
  painter.setPen(style.text());
  double below = outer.bottom() - level_label_room(axes, frame.rect.width(), style);
  for (const QString& label : level_labels(axes)) {
    const auto [left, width] =
        span(label, axes.area.center().x(), frame.rect.left(), frame.rect.right());
    draw_wrapped(painter, {left, below, width, line}, Qt::AlignHCenter, label);
    below += wrapped_height(label, style.font(), frame.rect.width());
  }
  if (!axes.polar()) {
    const QString& up = axes.y.axis().label;
    const auto [top, length] = span(up, axes.area.center().y(), outer.top(), outer.bottom());
    painter.translate(outer.left(), top + length);
    painter.rotate(-90);
    if (wrapped_height(up, style.font(), length) <= 2 * line) {
      draw_wrapped(painter, {0, 0, length, 2 * line}, Qt::AlignHCenter, up);
    } else {
      draw_line(painter, {0, 0, length, line}, Qt::AlignHCenter, up);
    }
  }
  painter.restore();
}

}  // namespace patchscope
