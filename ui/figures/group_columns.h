#pragma once

#include "ui/figures/figure.h"
#include "ui/figures/tiles.h"

namespace patchscope {

/// A column for each group: its strongest members from the top down, and below them the weighted
/// mean of all its members. The columns wrap into bands where that makes the tiles larger.
struct GroupColumns {
  Tiles tiles;        ///< The whole bank.
  Grouping grouping;  ///< Its `depth` is the number of members shown.
  int grouping_index = 0;
  std::vector<int> groups;  ///< Which to show. If empty, all.
  /// Shows every member at full contrast over a bar for its weight, in place of weighting it.
  bool equal_contrast = false;
  /// On the screen, leaves out the last groups so that the others have a good size.
  bool may_drop = false;
  std::vector<int> starred;  ///< Groups whose numbers get a star, on the screen.
};

FigurePtr make_figure(GroupColumns columns);

}  // namespace patchscope
