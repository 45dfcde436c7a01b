#pragma once

#include "core/numeric/matrix.h"

// Starting points for P. Each returns Pᵀ, (units, factors), with rows that add up to 1.

namespace patchscope {

/// The identity if the counts are equal. With fewer units, each pools consecutive factors, and with
/// more, several take the same factor.
Matrix identity_pools(int factors, int units);

/// The factors lie on a sheet of rows × columns that wraps around. Each unit pools a square window
/// of them, and the windows lie `stride` apart.
Matrix topographic_pools(int rows, int columns, int window, int stride);

/// The width of the most nearly square sheet that holds exactly this many factors.
int squarest_sheet(int factors);

/// Clips the entries at 0 and scales each row to a sum of 1. A row of zeros is replaced by that
/// row of `fallback`.
void normalise_pools(Matrix& pools, const Matrix& fallback);

}  // namespace patchscope
