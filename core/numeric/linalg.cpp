#include "core/numeric/linalg.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>

#include "core/numeric/eigen.h"
#include "core/numeric/product.h"

namespace patchscope {
namespace {

Eigen::MatrixXd in_double(const Matrix& m) { return as_eigen(m).cast<double>(); }

}  // namespace

Eigensystem symmetric_eigensystem(const Matrix& symmetric) {
  if (symmetric.empty()) return {};
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(in_double(symmetric));
  const int size = symmetric.rows();
  Eigensystem result{std::vector<double>(size), Matrix(size, size)};
  for (int i = 0; i < size; ++i) {
    const auto vector = solver.eigenvectors().col(size - 1 - i);
    const double sign = vector.maxCoeff() >= -vector.minCoeff() ? 1 : -1;
    result.values[i] = solver.eigenvalues()(size - 1 - i);
    for (int j = 0; j < size; ++j) result.vectors(i, j) = static_cast<float>(sign * vector(j));
  }
  return result;
}

bool is_orthonormal(const Matrix& rows) {
  constexpr float kTolerance = 1e-3F;
  Matrix excess = Matrix::identity(rows.rows(), rows.rows());
  multiply(rows, transpose(rows), excess, 1, -1);
  return std::ranges::all_of(excess.values(), [](float v) { return std::abs(v) < kTolerance; });
}

std::optional<Matrix> cholesky(const Matrix& a) {
  const Eigen::LLT<Eigen::MatrixXd> llt(in_double(a));
  const Eigen::MatrixXd lower = llt.matrixL();
  if (llt.info() != Eigen::Success || !lower.allFinite()) return std::nullopt;
  return from_eigen(lower);
}

std::optional<Inverse> invert(const Matrix& a) {
  const Eigen::PartialPivLU<Eigen::MatrixXd> lu(in_double(a));
  const Eigen::MatrixXd inverse = lu.inverse();
  const double condition = as_eigen(a).cwiseAbs().maxCoeff() * inverse.cwiseAbs().maxCoeff();
  if (!inverse.allFinite() || condition > 1e7) return std::nullopt;
  return Inverse{from_eigen(inverse), lu.matrixLU().diagonal().array().abs().log().sum()};
}

}  // namespace patchscope
