#pragma once

#include "core/base/progress.h"
#include "core/numeric/matrix.h"

namespace patchscope {

/// (vectors, 2): places in a plane where strongly coupled vectors lie together, by t-SNE on each
/// vector's strongest couplings. Given the `previous` map of a model that is learning, it moves
/// that one on a little instead of starting afresh.
Matrix filter_map(const Matrix& coupling, const Matrix& previous = {},
                  const Progress& progress = {});

/// Gives each point a cell of its own near its place on a square grid, so that tiles do not cover
/// one another. Returns each point's cell, counted row by row. Needs side² ≥ points.
std::vector<int> snap_to_grid(const Matrix& points, int side);

}  // namespace patchscope
