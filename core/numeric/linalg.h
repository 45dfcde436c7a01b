#pragma once

#include <optional>
#include <vector>

#include "core/numeric/matrix.h"

namespace patchscope {

// Decompositions, computed in double precision.

struct Eigensystem {
  std::vector<double> values;  ///< Largest first.
  Matrix vectors;              ///< One a row, each with its largest entry positive.
};
Eigensystem symmetric_eigensystem(const Matrix& symmetric);

/// Whether the rows have unit length and are at right angles, to 0.001.
bool is_orthonormal(const Matrix& rows);

/// The lower-triangular R with R Rᵀ = a, or nothing unless `a` is positive definite.
std::optional<Matrix> cholesky(const Matrix& a);

struct Inverse {
  Matrix matrix;
  double log_determinant = 0;  ///< log |det| of the matrix that was inverted.
};
/// Nothing if `a` is singular to float precision.
std::optional<Inverse> invert(const Matrix& a);

/// The same for a positive definite matrix, in float32 on the tuned products: many times faster,
/// and meant for every step of a learner.
std::optional<Inverse> invert_positive(const Matrix& a);
/// R⁻¹ for the Cholesky factor R of `a`, in the same way. The determinant is that of `a`.
std::optional<Inverse> inverse_cholesky(const Matrix& a);

}  // namespace patchscope
