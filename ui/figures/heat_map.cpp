#include "ui/figures/heat_map.h"

#include <QPainter>
#include <algorithm>

#include "ui/figures/parts/colour_bar.h"
#include "ui/figures/parts/curves.h"
#include "ui/figures/parts/pixels.h"
#include "ui/figures/text_figure.h"

namespace patchscope {
namespace {

constexpr double kTallestPrintedMap = 42;  // In ems.
constexpr double kOverlayOpacity = 0.6;

Ruler cell_ruler(Axis axis) {
  axis.hidden = axis.hidden || (axis.low == axis.high && axis.names.isEmpty());
  return {axis, {}};
}

class HeatMapFigure : public Figure {
 public:
  explicit HeatMapFigure(HeatMap map) : map_(std::move(map)) {
    Extent extent;
    for (const float value : map_.values.values()) extent.add(value);
    map_.scale = map_.scale.fitted(extent.least, extent.most);
    cells_ = QImage(map_.values.cols(), map_.values.rows(), QImage::Format_Indexed8);
    const double gain = (kLevels - 1) / (map_.scale.high - map_.scale.low);
    for (int r = 0; r < cells_.height(); ++r) {
      uchar* line = cells_.scanLine(r);
      for (int c = 0; c < cells_.width(); ++c) {
        const double level = (map_.values(r, c) - map_.scale.low) * gain + 0.5;
        line[c] =
            std::isnan(level) ? kLevels : static_cast<int>(std::clamp(level, 0.0, kLevels - 1.0));
      }
    }
  }

  void paint(QPainter& painter, const Frame& frame) const override {
    const Axes axes = axes_in(frame);
    const QRectF whole = zoomed(axes.area, axes.area, frame);
    painter.save();
    if (frame.zoom.factor > 1) painter.setClipRect(axes.area, Qt::IntersectClip);
    if (!map_.underlay.isNull()) {
      draw_pixels(painter, whole, map_.underlay, frame);
      painter.setOpacity(kOverlayOpacity);
    }
    draw_pixels(painter, whole, coloured(frame.style), frame);
    painter.setOpacity(1);
    const double row_height = whole.height() / map_.values.rows();
    for (int row = 0; row < std::ssize(map_.row_items); ++row) {
      if (!frame.highlights(map_.row_items[row])) continue;
      draw_highlight(painter,
                     {whole.left(), whole.top() + row * row_height, whole.width(), row_height},
                     frame.style);
    }
    painter.restore();

    painter.setPen(QPen(frame.style.muted(), 0.5));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(axes.area);
    draw_axis_titles(painter, axes, frame);
    if (!axes.x.axis().hidden || !axes.y.axis().hidden) draw_curves(painter, {}, axes, frame);
    if (map_.colour_bar) {
      draw_colour_bar(painter, axes.area.center().x(), axes.outer().bottom(), map_.scale, frame);
    }
  }

  double natural_height(const Frame& frame) const override {
    const QRectF room(0, 0, frame.rect.width(), kTallestPrintedMap * frame.style.font_size);
    return axes_in(frame.within(room)).outer().height() + bar_height(frame.style) + 1;
  }

  std::optional<Hit> hit(const QPointF& point, const Frame& frame) const override {
    const QRectF area = axes_in(frame).area;
    if (!area.contains(point)) return std::nullopt;
    const QPoint cell = pixel_under(point, zoomed(area, area, frame), cells_.size());
    const QString value = number_text(map_.values(cell.y(), cell.x()), 3);
    return Hit{.item = map_.row_items.empty() ? Item{} : map_.row_items[cell.y()],
               .text = QString("Row %1, column %2: %3").arg(cell.y()).arg(cell.x()).arg(value),
               .position = cell};
  }

  QRectF zoom_area(const Frame& frame) const override { return axes_in(frame).area; }

  std::vector<Item> items() const override { return map_.row_items; }

  Table table() const override {
    Table table{.headings = {map_.row_items.empty() ? "Row" : "Index"}};
    for (int c = 0; c < map_.values.cols(); ++c) table.headings.push_back(std::to_string(c));
    for (int r = 0; r < map_.values.rows(); ++r) {
      const double name = map_.row_items.empty() ? r : map_.row_items[r].index;
      auto& row = table.rows.emplace_back(1, name);
      for (const float value : map_.values.row(r)) row.emplace_back(value);
    }
    return table;
  }

 private:
  static constexpr int kLevels = 255;  // Odd, so that zero has its own. One more marks a gap.

  double bar_height(const Style& style) const {
    return map_.colour_bar ? colour_bar_height(style) : 0;
  }

  Axes axes_in(const Frame& frame) const {
    const QSizeF shape = map_.underlay.isNull() ? cells_.size() : map_.underlay.size();
    const double exact = shape.width() / shape.height();
    const double aspect = map_.underlay.isNull() ? std::clamp(exact, 0.25, 6.0) : exact;
    const QRectF room = frame.rect.adjusted(0, 0, 0, -bar_height(frame.style));
    return {cell_ruler(map_.x), cell_ruler(map_.y), Plot::Shape::free, room, frame, aspect};
  }

  QImage coloured(const Style& style) const {
    QList<QRgb> colours;
    for (int level = 0; level < kLevels; ++level) {
      const double value = std::lerp(map_.scale.low, map_.scale.high, level / (kLevels - 1.0));
      colours << map_.scale.colour(value, style).rgb();
    }
    QImage image = cells_;
    image.setColorTable(colours << style.background().rgb());
    return image.convertToFormat(QImage::Format_RGB32);
  }

  HeatMap map_;
  QImage cells_;
};

}  // namespace

FigurePtr make_figure(HeatMap map) {
  if (map.values.empty()) return message_figure("Nothing to show.");
  return std::make_shared<HeatMapFigure>(std::move(map));
}

}  // namespace patchscope
