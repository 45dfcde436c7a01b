#pragma once

// For source files only: Eigen is slow to compile. Its products are slow too without
// architecture flags, so large ones belong in product.h.

#include <Eigen/Core>

#include "core/numeric/matrix.h"

namespace patchscope {

using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

inline Eigen::Map<RowMajor> as_eigen(Matrix& m) { return {m.data(), m.rows(), m.cols()}; }
inline Eigen::Map<const RowMajor> as_eigen(const Matrix& m) {
  return {m.data(), m.rows(), m.cols()};
}

template <typename Derived>
Matrix from_eigen(const Eigen::MatrixBase<Derived>& source) {
  Matrix result(static_cast<int>(source.rows()), static_cast<int>(source.cols()));
  as_eigen(result) = source.template cast<float>();
  return result;
}

}  // namespace patchscope
