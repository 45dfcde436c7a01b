#pragma once

#include "core/numeric/matrix.h"
#include "ui/figures/figure.h"
#include "ui/figures/plot.h"

namespace patchscope {

/// A matrix in colours, with its first row at the top, and a colour bar.
struct HeatMap {
  Matrix values;
  ColourScale scale;
  bool colour_bar = true;
  /// An axis with a range has ticks, and the range runs between the outer edges of the cells: for
  /// y, from the bottom up. An axis with none has only its label.
  Axis x;
  Axis y;
  std::vector<Item> row_items;  ///< Empty, or what a click on each row picks.
};

FigurePtr make_figure(HeatMap map);

}  // namespace patchscope
