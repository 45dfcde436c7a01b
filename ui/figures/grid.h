#pragma once

#include "ui/figures/figure.h"

namespace patchscope {

struct Panel {
  FigurePtr figure;
  QString title;  ///< May be empty.
};

/// Figures in rows, as one figure.
struct Grid {
  std::vector<Panel> panels;
  int columns = 0;             ///< At 0, as many as the width has room for.
  bool lettered = false;       ///< (a), (b), (c) before the titles.
  std::vector<double> widths;  ///< The columns' relative widths. If empty, equal.
};

FigurePtr make_figure(Grid grid);

}  // namespace patchscope
