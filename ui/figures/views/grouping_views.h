#pragma once

#include "ui/figures/views/gabor_views.h"

// Pictures of a whole grouping. All are slow.

namespace patchscope {

/// The coupling matrix in clustered order.
FigurePtr coupling_figure(const Scene& scene, int grouping, const Progress& progress);

struct FilterMap {
  Matrix places;  ///< As filter_map() returns them.
  FigurePtr figure;
};
/// The bank's tiles, with coupled ones together. `previous` keeps the map steady during learning.
FilterMap filter_map_figure(const Scene& scene, int grouping, const Matrix& previous,
                            const Progress& progress);

/// How far partners lie from their leaders, against shuffled groups.
FigurePtr coherence_figure(const Scene& scene, int grouping, const Progress& progress);

/// coupling-GROUPING, map-GROUPING, coherence-GROUPING.
std::vector<View> grouping_views(const Scene& scene);

}  // namespace patchscope
