#include "ui/figures/heat_map.h"

#include <QPainter>
#include <algorithm>

#include "ui/figures/chart.h"
#include "ui/figures/parts/pixels.h"
#include "ui/figures/text_figure.h"

namespace patchscope {
namespace {

Plot axes_of(const HeatMap& map) {
  Plot plot{.x = map.x, .y = map.y, .scale = map.scale};
  for (Axis* axis : {&plot.x, &plot.y}) {
    axis->hidden = axis->hidden || (axis->low == axis->high && axis->names.isEmpty());
  }
  return plot;
}

class HeatMapFigure : public Chart {
 public:
  explicit HeatMapFigure(HeatMap map)
      : Chart(axes_of(map), std::clamp(1.0 * map.values.cols() / map.values.rows(), 0.25, 6.0)),
        map_(std::move(map)) {
    if (map_.colour_bar) show_colour_bar();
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

  std::optional<Hit> hit_behind(const QPointF& place) const override {
    const QPoint cell = pixel_under(place, {0, 0, 1, 1}, cells_.size());
    const QString value = number_text(map_.values(cell.y(), cell.x()), 3);
    const Item item = map_.row_items.empty() ? Item{} : map_.row_items[cell.y()];
    const QString row = map_.y.names.value(cell.y(), QString("Row %1").arg(cell.y()));
    const QString column = map_.x.names.value(cell.x(), QString("column %1").arg(cell.x()));
    const bool pairs = item.kind == Item::Kind::filter && cells_.width() == cells_.height();
    const QString where =
        pairs ? QString("Filters %1 and %2").arg(item.index).arg(map_.row_items[cell.x()].index)
              : row + ", " + column;
    return Hit{.item = item, .text = where + ": " + value, .position = cell};
  }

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

  void paint_behind(QPainter& painter, const Drawing& drawing, const Frame& frame) const override {
    const QRectF& whole = drawing.whole;
    draw_pixels(painter, whole, coloured(frame.style), frame);
    const double row_height = whole.height() / map_.values.rows();
    for (int row = 0; row < std::ssize(map_.row_items); ++row) {
      if (!frame.highlights(map_.row_items[row])) continue;
      draw_highlight(painter,
                     {whole.left(), whole.top() + row * row_height, whole.width(), row_height},
                     frame.style);
    }
    painter.setPen(QPen(frame.style.muted(), 0.5));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(drawing.area);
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
  Extent extent;
  for (const float value : map.values.values()) extent.add(value);
  map.scale = map.scale.fitted(extent.least, extent.most);
  return std::make_shared<HeatMapFigure>(std::move(map));
}

}  // namespace patchscope
