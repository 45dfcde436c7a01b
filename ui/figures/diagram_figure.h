#pragma once

#include "core/models/diagram.h"
#include "ui/figures/figure.h"
#include "ui/figures/tiles.h"

namespace patchscope {

/// A model's equation, over a picture for each symbol with arrows between them, over a key. Symbol
/// i is the item {Item::Kind::symbol, 0, i}, and a highlight lights it up in all three.
struct ModelDiagram {
  QString equation;
  Diagram nodes;
  std::vector<Tiles>
      tiles;  ///< By node: the pixels of a bank, a patch or noise, and otherwise empty.
};

FigurePtr make_figure(ModelDiagram diagram);

}  // namespace patchscope
