#pragma once

#include "ui/figures/mosaic.h"
#include "ui/figures/parts/pixels.h"

namespace patchscope {

/// Where a mosaic's parts lie in a frame, before any zoom. A slot is a place in Mosaic::order.
struct MosaicLayout {
  /// `mosaic.order` must be filled in.
  MosaicLayout(const Mosaic& mosaic, const Frame& frame);

  QRectF cell(int slot) const;  ///< The tile, with the room for its label.
  QRectF tile(int slot) const;
  /// Where zoomed tiles show: the area, less the room for the names of rows and columns.
  QRectF window() const { return area.adjusted(gutter, header, 0, 0); }
  int rows() const { return (shown + columns - 1) / columns; }

  int columns = 1;
  int shown = 0;  ///< Slots, from the first.
  Lattice lattice;
  QSizeF cell_size;
  double inset = 0;   ///< Centres a tile over a wider label.
  double gutter = 0;  ///< For the row labels.
  double header = 0;  ///< For the column labels.
  QRectF area;        ///< All the room for tiles and labels.
  QRectF cells;       ///< What the cells take of it.
};

}  // namespace patchscope
