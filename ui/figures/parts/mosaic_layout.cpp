#include "ui/figures/parts/mosaic_layout.h"

#include <algorithm>
#include <cmath>

#include "ui/figures/parts/colour_bar.h"
#include "ui/figures/parts/lettering.h"

namespace patchscope {
namespace {

// In ems: the side that suits a printed tile, and the largest that makes sense.
constexpr double kPrintedSide = 3;
constexpr double kLargestPrintedSide = 9;

constexpr double kNearlyAll = 0.7;

int rows_for(int count, int columns) { return (count + columns - 1) / columns; }

double widest(const QStringList& labels, const QFont& font) {
  double width = 0;
  for (const QString& label : labels) width = std::max(width, text_width(label, font));
  return width;
}

double tallest(const QStringList& labels, const QFont& font, double width) {
  double height = 0;
  for (const QString& label : labels) height = std::max(height, wrapped_height(label, font, width));
  return height;
}

/// The number of columns with the least cost. A ragged last row costs extra.
template <typename Cost>
int cheapest_columns(int count, Cost cost) {
  int best = 1;
  double least = std::numeric_limits<double>::infinity();
  for (int columns = 1; columns <= count; ++columns) {
    const double total = cost(columns) + (count % columns == 0 ? 0 : 0.45);
    if (total < least) std::tie(least, best) = std::pair(total, columns);
  }
  return best;
}

int printed_columns(const Mosaic& mosaic, double width, const Style& style) {
  const int count = static_cast<int>(mosaic.order.size());
  const double side =
      std::max(kPrintedSide * style.font_size, 0.6 * widest(mosaic.labels, style.font()));
  const double square = std::sqrt(1.0 * count * mosaic.tiles.height / mosaic.tiles.width);
  const double ideal = std::max(square, width / side);
  return cheapest_columns(count, [&](int columns) { return std::abs(std::log(columns / ideal)); });
}

int screen_columns(const Mosaic& mosaic, QSizeF room, const Frame& frame) {
  const int count = static_cast<int>(mosaic.order.size());
  const double label_height = mosaic.labels.isEmpty() ? 0 : frame.style.line_height();
  return cheapest_columns(count, [&](int columns) {
    const int rows = rows_for(count, columns);
    const QSizeF left(room.width(), room.height() - rows * label_height);
    const Lattice lattice = fit_lattice(mosaic.tiles.size(), columns, rows, left, frame);
    const double aspect = lattice.width(columns) / (lattice.height(rows) + rows * label_height);
    const double misfit = std::abs(std::log(aspect * room.height() / room.width()));
    const double empty_in_last_row = 1.0 * (rows * columns - count) / columns;
    return 0.5 * misfit + empty_in_last_row - 8 * std::log(lattice.tile.width());
  });
}

/// The columns and the number of tiles that fill the room with whole rows of a comfortable size.
std::pair<int, int> dropped_to_fit(const Mosaic& mosaic, QSizeF room, int columns,
                                   const Frame& frame) {
  const int count = static_cast<int>(mosaic.order.size());
  const Lattice good = comfortable_lattice(mosaic.tiles.size(), frame);
  const int down = std::max(1, qRound((room.height() + good.gap) / (good.height(1) + good.gap)));
  const double width = fit_lattice(mosaic.tiles.size(), 1, down, room, frame).tile.width();
  const int across = std::max(1, qRound((room.width() + good.gap) / (width + good.gap) - 0.25));
  // One sample is as good as another, but slightly smaller filters are better than a few left out.
  const bool filters = mosaic.item.kind == Item::Kind::filter;
  if (across * down < (filters ? kNearlyAll : 1) * count) return {across, across * down};
  return {columns, filters ? count : count - count % columns};
}

}  // namespace

MosaicLayout::MosaicLayout(const Mosaic& mosaic, const Frame& frame)
    : columns(mosaic.columns), shown(static_cast<int>(mosaic.order.size())), area(frame.rect) {
  const Style& style = frame.style;
  const QFont font = style.font();
  const double em = style.font_size;
  if (mosaic.colour_bar) area.setBottom(area.bottom() - colour_bar_height(style));
  if (!mosaic.row_labels.isEmpty()) {
    gutter = std::min(widest(mosaic.row_labels, font) + 0.6 * em, 0.35 * area.width());
  }
  QSizeF room = QSizeF(area.width() - gutter, area.height()).expandedTo({1, 1});

  const bool unbounded = frame.for_export || frame.rect.height() >= kAnyHeight;
  if (columns == 0) {
    columns = unbounded ? printed_columns(mosaic, room.width(), style)
                        : screen_columns(mosaic, room, frame);
  }
  if (mosaic.may_drop && mosaic.columns == 0 && !unbounded) {
    std::tie(columns, shown) = dropped_to_fit(mosaic, room, columns, frame);
  }

  const double label_room = room.width() / columns - 0.4 * em;
  const double label_width = std::min(
      label_room, std::max(widest(mosaic.labels, font), widest(mosaic.column_labels, font)));
  const double under = snapped(tallest(mosaic.labels, font, label_width), frame);
  const double footer = under > 0 ? under + snapped(0.3 * em, frame) : 0;
  header = tallest(mosaic.column_labels, font, label_width);
  if (header > 0) header += 0.2 * em;
  room.rheight() -= header + rows() * footer;
  if (unbounded) room.rwidth() = std::min(room.width(), columns * kLargestPrintedSide * em);

  lattice = fit_lattice(mosaic.tiles.size(), columns, rows(), room, frame);
  const double label_cell =
      label_width > 0 ? snapped(label_width + 0.4 * em - lattice.gap, frame) : 0;
  cell_size = {std::max(lattice.tile.width(), label_cell), lattice.tile.height() + footer};
  const Lattice of_cells{cell_size, lattice.gap};
  const QSizeF size(of_cells.width(columns), of_cells.height(rows()));
  const QPointF corner = placed(size + QSizeF(gutter, header), area, frame);
  cells = {snapped(corner + QPointF(gutter, header), frame), size};
  inset = snapped((cell_size.width() - lattice.tile.width()) / 2, frame);
}

QRectF MosaicLayout::cell(int slot) const {
  const int row = slot / columns;
  const QPointF offset((slot % columns) * (cell_size.width() + lattice.gap),
                       row * (cell_size.height() + lattice.gap));
  return {cells.topLeft() + offset, cell_size};
}

QRectF MosaicLayout::tile(int slot) const {
  return {cell(slot).topLeft() + QPointF(inset, 0), lattice.tile};
}

}  // namespace patchscope
