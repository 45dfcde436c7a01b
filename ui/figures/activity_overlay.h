#pragma once

#include <QImage>

#include "core/numeric/matrix.h"
#include "ui/figures/figure.h"

namespace patchscope {

/// A grey photograph, coloured where groups are most active.
struct ActivityOverlay {
  struct Layer {
    QString name;
    Matrix activity;  ///< Cells that cover the photograph. All layers have one shape.
  };
  struct Look {
    double opacity = 0.9;
    double top_fraction = 0.05;  ///< Of each layer's cells, which are coloured.
  };
  static constexpr int kMostLayers = 6;  ///< As many as there are colours to tell apart.

  QImage photograph;
  std::vector<Layer> layers;
  Look look;
};

/// A hit's position is the column and the row of its cell.
FigurePtr make_figure(ActivityOverlay overlay);

}  // namespace patchscope
