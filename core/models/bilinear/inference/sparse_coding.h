#pragma once

#include <span>
#include <stop_token>

#include "core/numeric/tile.h"

// Olshausen and Field's (1997) sparse coding, which keeps only the mode of the coefficients.

namespace patchscope::bilinear {

/// Moves `codes` down ‖x − Φa‖² / 2σ² + Σ|a|, for at most so many evaluations.
void find_sparse_codes(const Matrix& phi, float sigma, const Tile& patches, int evaluations,
                       Tile& codes);

/// Φ with its columns turned to code these patches more sparsely. ΦΦᵀ, which should be in
/// proportion to the data's covariance, stays as it is. At a rate of 1, each column goes about as
/// far as least squares would take it. Throws Cancelled, and Diverged unless Φ has full rank.
Matrix sparser_basis(const Matrix& phi, std::span<const Tile> batch, float rate,
                     const std::stop_token& stop);

}  // namespace patchscope::bilinear
