#include "ui/figures/parts/annotations.h"

#include <QPainter>
#include <algorithm>

#include "ui/figures/parts/curves.h"
#include "ui/figures/parts/lettering.h"

namespace patchscope {
namespace {

constexpr double kKeyWidth = 1.9;  // In ems, with the space after it.

void draw_key(QPainter& painter, const Series& series, const QRectF& box, const Style& style) {
  if (series.kind == Series::Kind::scatter) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(style.series(series.colour));
    painter.drawEllipse(box.center(), box.height() / 3, box.height() / 3);
    return;
  }
  if (series.kind == Series::Kind::bars || !series.error.empty()) {
    painter.fillRect(box, series_fill(series, style));
  }
  if (series.kind == Series::Kind::bars) return;
  painter.setPen(series_pen(series, style));
  painter.drawLine(QLineF(box.left() + 1, box.center().y(), box.right() - 1, box.center().y()));
}

/// Finds room for labels inside the axes.
class LabelPlacer {
 public:
  LabelPlacer(QPainter& painter, const Plot& plot, const Axes& axes, const Style& style)
      : painter_(painter), axes_(axes), style_(style) {
    for (const Series& series : plot.series) {
      const std::size_t stride = 1 + series.x.size() / 200;
      for (std::size_t i = stride; i < series.x.size(); i += stride) {
        curves_.emplace_back(axes.point(axes.shares(series.x[i - stride], series.y[i - stride])),
                             axes.point(axes.shares(series.x[i], series.y[i])));
      }
    }
    for (const Rule& reference : plot.references) {
      const double up = axes.y.share(reference.at);
      curves_.emplace_back(axes.point({0, up}), axes.point({1, up}));
    }
    for (const Rule& mark : plot.marks) {
      const double across = axes.x.share(mark.at);
      marks_.emplace_back(axes.point({across, 0}), axes.point({across, 1}));
    }
  }

  QSizeF size_of(const QString& label) const {
    const double width = text_width(label, style_.font()) + 0.4 * style_.font_size;
    return {std::min(width, axes_.area.width()), 1.1 * style_.font_size};
  }

  /// At the first of these top left corners that is best. With no room, the label is left out.
  void place(const QString& label, const std::vector<QPointF>& corners) {
    std::optional<QRectF> best;
    std::pair<bool, bool> least;
    for (const QPointF& corner : corners) {
      const QRectF rect(corner, size_of(label));
      const auto overlaps = [&](const QRectF& other) { return other.intersects(rect); };
      if (!axes_.area.adjusted(-1, -1, 1, 1).contains(rect)) continue;
      if (std::ranges::any_of(taken_, overlaps)) continue;
      const std::pair harm(covers(rect, curves_), covers(rect, marks_));
      if (best && harm >= least) continue;
      best = rect;
      least = harm;
    }
    if (!best || label.isEmpty()) return;
    taken_.push_back(*best);
    draw_line(painter_, *best, Qt::AlignHCenter, label);
  }

 private:
  static bool covers(const QRectF& rect, const std::vector<QLineF>& lines) {
    QTransform to_unit_square = QTransform::fromScale(1 / rect.width(), 1 / rect.height());
    to_unit_square.translate(-rect.left(), -rect.top());
    return std::ranges::any_of(lines, [&](const QLineF& piece) {
      return cut_to_area(to_unit_square.map(piece)).has_value();
    });
  }

  QPainter& painter_;
  const Axes& axes_;
  const Style& style_;
  std::vector<QLineF> curves_;
  std::vector<QLineF> marks_;
  std::vector<QRectF> taken_;
};

}  // namespace

Legend::Legend(const Plot& plot, double width, const Style& style) {
  for (const Series& series : plot.series) {
    if (!series.name.isEmpty() && series.values.empty()) entries_.push_back({&series, series.name});
  }
  if (plot.series.size() == 1) entries_.clear();
  if (!plot.note.isEmpty()) entries_.push_back({nullptr, plot.note});

  const double em = style.font_size;
  QPointF next;
  for (Entry& entry : entries_) {
    const double wanted =
        (entry.series ? kKeyWidth * em : 0) + text_width(entry.text, style.font()) + 1;
    if (next.x() > 0 && next.x() + wanted > width) next = {0, height_};
    const double height =
        entry.series ? style.line_height() : wrapped_height(entry.text, style.font(), width);
    entry.rect = {next, QSizeF(std::min(wanted, width), height)};
    next.setX(entry.rect.right() + em);
    width_ = std::max(width_, entry.rect.right());
    height_ = entry.rect.bottom();
  }
  if (height_ > 0) height_ += 0.15 * em;
}

void Legend::draw(QPainter& painter, const QRectF& area, double top, const Frame& frame) const {
  const Style& style = frame.style;
  const double em = style.font_size;
  const QPointF corner(std::max(frame.rect.left(), area.right() - width_), top);
  painter.save();
  painter.setFont(style.font());
  for (const Entry& entry : entries_) {
    const QRectF rect = entry.rect.translated(corner);
    if (entry.series) {
      const QRectF key(rect.left(), rect.center().y() - 0.35 * em, 1.5 * em, 0.7 * em);
      draw_key(painter, *entry.series, key, style);
      painter.setPen(style.text());
      draw_line(painter, rect.adjusted(kKeyWidth * em, 0, 0, 0), Qt::AlignLeft, entry.text);
    } else {
      painter.setPen(style.muted());
      draw_wrapped(painter, rect, Qt::AlignLeft, entry.text);
    }
  }
  painter.restore();
}

void draw_rule_labels(QPainter& painter, const Plot& plot, const Axes& axes, const Style& style) {
  if (plot.references.empty() && plot.marks.empty()) return;
  painter.setFont(style.font());
  painter.setPen(style.muted());
  LabelPlacer placer(painter, plot, axes, style);
  const QRectF& area = axes.area;

  for (const Rule& reference : plot.references) {
    const double level = axes.point({0, axes.y.share(reference.at)}).y();
    const QSizeF size = placer.size_of(reference.label);
    std::vector<QPointF> corners;
    for (const double along : {1.0, 0.75, 0.5, 0.25, 0.0}) {
      const double left = area.left() + along * (area.width() - size.width());
      corners.insert(corners.end(), {{left, level - size.height() - 1}, {left, level + 1}});
    }
    if (in_area({0, axes.y.share(reference.at)})) placer.place(reference.label, corners);
  }
  // The latest marks matter most, so they choose first.
  for (const Rule& mark : std::vector(plot.marks.rbegin(), plot.marks.rend())) {
    const double across = axes.point({axes.x.share(mark.at), 0}).x();
    const QSizeF size = placer.size_of(mark.label);
    std::vector<QPointF> corners;
    for (int row = 1; row * (size.height() + 1) < area.height(); ++row) {
      const double top = area.bottom() - row * (size.height() + 1);
      corners.insert(corners.end(), {{across + 1, top}, {across - size.width() - 1, top}});
    }
    if (in_area({axes.x.share(mark.at), 0})) placer.place(mark.label, corners);
  }
}

}  // namespace patchscope
