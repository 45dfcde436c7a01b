#pragma once

#include <QStringList>

#include "ui/figures/figure.h"
#include "ui/figures/tiles.h"

namespace patchscope {

enum class Contrast { per_tile, shared };

/// Tiles in rows, with sharp pixels and zero at mid-grey.
struct Mosaic {
  Tiles tiles;
  Contrast contrast = Contrast::per_tile;
  float limit = 0;  ///< The shared value that is white. At 0, a round number near the peak.
  bool colour_bar = false;
  int columns = 0;         ///< At 0, as many as make the tiles largest.
  std::vector<int> order;  ///< The tiles to show; -1 leaves a gap. If empty, all in turn.
  /// On the screen, leaves out the last tiles so that the others fill whole rows at a good size.
  bool may_drop = false;

  QString noun = "Tile";  ///< For the read-out: "Φ", "Sample".
  Item item;              ///< The kind and set of the tiles. Tile i has index i, or indices[i].
  std::vector<int> indices;

  QStringList labels;      ///< Under each tile. This and the next two may be empty.
  QStringList row_labels;  ///< These two need `columns`.
  QStringList column_labels;
};

FigurePtr make_figure(Mosaic mosaic);

}  // namespace patchscope
