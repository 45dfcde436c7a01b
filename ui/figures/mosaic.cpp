#include "ui/figures/mosaic.h"

#include <QPainter>
#include <numeric>

#include "ui/figures/parts/colour_bar.h"
#include "ui/figures/parts/lettering.h"
#include "ui/figures/parts/mosaic_layout.h"
#include "ui/figures/parts/numbers.h"
#include "ui/figures/text_figure.h"

namespace patchscope {
namespace {

class MosaicFigure : public Figure {
 public:
  explicit MosaicFigure(Mosaic mosaic) : mosaic_(std::move(mosaic)) {
    const Tiles& tiles = mosaic_.tiles;
    if (mosaic_.order.empty()) {
      mosaic_.order.resize(tiles.count());
      std::iota(mosaic_.order.begin(), mosaic_.order.end(), 0);
    }
    if (mosaic_.contrast == Contrast::per_tile) {
      mosaic_.limit = 0;
    } else if (mosaic_.limit == 0) {
      Extent peaks;
      for (int i = 0; i < tiles.count(); ++i) peaks.add(tiles.peak(i));
      mosaic_.limit = static_cast<float>(round_limit(peaks.most));
    }
    for (const int tile : mosaic_.order) {
      images_.push_back(tile < 0 ? QImage() : tile_image(tiles, tile, mosaic_.limit));
    }
  }

  void paint(QPainter& painter, const Frame& frame) const override {
    const MosaicLayout layout(mosaic_, frame);
    painter.save();
    if (frame.zoom.factor > 1) painter.setClipRect(layout.window(), Qt::IntersectClip);
    std::vector<QRectF> drawn;
    std::vector<QRectF> highlights;
    for (int slot = 0; slot < layout.shown && frame.advance(1.0 * slot / layout.shown); ++slot) {
      const QRectF rect = zoomed(layout.tile(slot), layout.area, frame);
      if (images_[slot].isNull() || !rect.intersects(layout.area)) continue;
      draw_pixels(painter, rect, images_[slot], frame);
      drawn.push_back(rect);
      if (frame.highlights(item_of(mosaic_.order[slot]))) highlights.push_back(rect);
    }
    draw_gaps(painter, drawn, layout.lattice.gap, frame);
    for (const QRectF& rect : highlights) draw_highlight(painter, rect, frame.style);
    paint_labels(painter, layout, frame);
    painter.restore();
    paint_headings(painter, layout, frame);

    if (!mosaic_.colour_bar) return;
    const double top = frame.zoom.factor > 1 ? layout.area.bottom() : layout.cells.bottom();
    draw_colour_bar(painter, layout.cells.center().x(), top, scale(), frame);
  }

  double natural_height(const Frame& frame) const override {
    const MosaicLayout layout(mosaic_, frame.within({0, 0, frame.rect.width(), kAnyHeight}));
    const double bar = mosaic_.colour_bar ? colour_bar_height(frame.style) : 0;
    return layout.header + layout.cells.height() + bar;
  }

  std::optional<Hit> hit(const QPointF& point, const Frame& frame) const override {
    const MosaicLayout layout(mosaic_, frame);
    if (!layout.area.contains(point)) return std::nullopt;
    for (int slot = 0; slot < layout.shown; ++slot) {
      const QRectF rect = zoomed(layout.tile(slot), layout.area, frame);
      const int tile = mosaic_.order[slot];
      if (tile < 0 || !rect.contains(point)) continue;
      const QPoint pixel = pixel_under(point, rect, mosaic_.tiles.size());
      return Hit{.item = item_of(tile),
                 .text = describe(tile, pixel),
                 .position = pixel,
                 .outline = rect & layout.window()};
    }
    return std::nullopt;
  }

  QRectF zoom_area(const Frame& frame) const override { return MosaicLayout(mosaic_, frame).area; }

  std::vector<Item> items() const override {
    std::vector<Item> items;
    for (const int tile : mosaic_.order) {
      if (tile >= 0 && mosaic_.item) items.push_back(item_of(tile));
    }
    return items;
  }

  Table table() const override {
    const Tiles& tiles = mosaic_.tiles;
    Table table{.headings = {mosaic_.noun.toStdString()}};
    for (int i = 0; i < tiles.pixels.cols(); ++i) {
      const int pixel = i / tiles.channels;
      const QString name = QString("y%1_x%2").arg(pixel / tiles.width).arg(pixel % tiles.width);
      table.headings.push_back(name.toStdString());
      if (tiles.channels == 3) table.headings.back() += {'_', "rgb"[i % 3]};
    }
    for (const int tile : mosaic_.order) {
      if (tile < 0) continue;
      auto& row = table.rows.emplace_back(1, static_cast<double>(index_of(tile)));
      for (const float value : tiles.pixels.row(tile)) row.emplace_back(value);
    }
    return table;
  }

 private:
  int index_of(int tile) const { return mosaic_.indices.empty() ? tile : mosaic_.indices[tile]; }

  Item item_of(int tile) const { return {mosaic_.item.kind, mosaic_.item.set, index_of(tile)}; }

  ColourScale scale() const {
    if (mosaic_.limit == 0) return {ColourScale::Map::grey, -1, 1, "Fraction of the tile’s peak"};
    return {ColourScale::Map::grey, -mosaic_.limit, mosaic_.limit, "Pixel value"};
  }

  QString describe(int tile, QPoint pixel) const {
    const Tiles& tiles = mosaic_.tiles;
    const int first = (pixel.y() * tiles.width + pixel.x()) * tiles.channels;
    QStringList values;
    for (int c = 0; c < tiles.channels; ++c)
      values << number_text(tiles.pixels(tile, first + c), 3);
    const QString name = mosaic_.noun + " " + QString::number(index_of(tile));
    const QString label = mosaic_.labels.value(tile);
    QStringList lines{label.isEmpty() ? name : mosaic_.item ? name + "  ·  " + label : label};
    lines << QString("Row %1, column %2: %3").arg(pixel.y()).arg(pixel.x()).arg(values.join(", "));
    if (mosaic_.limit == 0)
      lines << "Rescaled to its own peak, " + number_text(tiles.peak(tile), 2);
    return lines.join('\n');
  }

  /// As wide as a label over or under this cell may be.
  static QRectF label_line(const QRectF& cell, const MosaicLayout& layout, const Frame& frame) {
    const double overhang = std::max(0.0, layout.lattice.gap - 0.4 * frame.style.font_size) / 2;
    return cell.adjusted(-overhang, 0, overhang, 0);
  }

  void paint_labels(QPainter& painter, const MosaicLayout& layout, const Frame& frame) const {
    painter.setFont(frame.style.font());
    painter.setPen(frame.style.muted());
    for (int slot = 0; slot < layout.shown; ++slot) {
      const QString label = mosaic_.labels.value(mosaic_.order[slot]);
      if (label.isEmpty()) continue;
      QRectF line = label_line(zoomed(layout.cell(slot), layout.area, frame), layout, frame);
      line.moveTop(zoomed(layout.tile(slot), layout.area, frame).bottom() +
                   0.1 * frame.style.font_size);
      draw_wrapped(painter, line, Qt::AlignHCenter, label);
    }
  }

  /// The names of the columns and the rows, which stay at the edges under a zoom.
  void paint_headings(QPainter& painter, const MosaicLayout& layout, const Frame& frame) const {
    const QFont font = frame.style.font();
    const double em = frame.style.font_size;
    const auto in_sight = [&](const QRectF& rect) {
      return frame.zoom.factor > 1 ? zoomed(rect, layout.area, frame) & layout.window() : rect;
    };
    painter.setFont(font);
    painter.setPen(frame.style.muted());
    for (int column = 0; column < std::min<int>(layout.columns, mosaic_.column_labels.size());
         ++column) {
      const QRectF cells = in_sight(layout.cell(column) |
                                    layout.cell((layout.rows() - 1) * layout.columns + column));
      if (cells.width() < 0.9 * layout.cell_size.width()) continue;
      const QString& label = mosaic_.column_labels[column];
      QRectF line = label_line(cells, layout, frame);
      line.moveTop(cells.top() - 0.2 * em - wrapped_height(label, font, line.width()));
      draw_wrapped(painter, line, Qt::AlignHCenter, label);
    }
    for (int row = 0; row < std::min<int>(layout.rows(), mosaic_.row_labels.size()); ++row) {
      const int first = row * layout.columns;
      const QRectF tiles = in_sight(layout.tile(first).adjusted(-layout.inset, 0, 0, 0) |
                                    layout.tile(first + layout.columns - 1));
      if (tiles.height() < std::min(em, layout.lattice.tile.height() / 2)) continue;
      const QString& label = mosaic_.row_labels[row];
      const QRectF side(tiles.left() - layout.gutter, tiles.top(), layout.gutter - 0.6 * em,
                        tiles.height());
      const double height = wrapped_height(label, font, side.width());
      if (height > tiles.height() + layout.lattice.gap) {
        draw_line(painter, side, Qt::AlignRight, label);
      } else {
        draw_wrapped(painter, side.translated(0, (tiles.height() - height) / 2), Qt::AlignRight,
                     label);
      }
    }
  }

  Mosaic mosaic_;
  std::vector<QImage> images_;  // By slot.
};

}  // namespace

FigurePtr make_figure(Mosaic mosaic) {
  if (mosaic.tiles.pixels.empty()) return message_figure("Nothing to show.");
  return std::make_shared<MosaicFigure>(std::move(mosaic));
}

}  // namespace patchscope
