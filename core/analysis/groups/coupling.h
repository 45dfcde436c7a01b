#pragma once

#include <vector>

#include "core/models/description.h"

namespace patchscope {

/// (vectors, vectors), from −1 to 1: how strongly a grouping ties each pair of its bank's vectors.
/// It is WᵀW, or the weights W themselves for a coupling, scaled to a unit diagonal.
Matrix coupling_matrix(const Grouping& grouping);

struct Clustering {
  std::vector<int> order;  ///< Every vector once, with coupled ones side by side.
  /// For each vector. Clusters are runs of `order`, numbered along it.
  std::vector<int> labels;
};

/// Average linkage on the magnitudes of a coupling matrix. A cluster ends where the next join would
/// be less than half as much again as the mean coupling.
Clustering cluster_coupling(const Matrix& coupling);

}  // namespace patchscope
