// LAPACK's route (xSYTRD, xSTEIN, xORMTR; Golub and Van Loan, sections 8.3.1, 8.2.2 and 5.1.7),
// written out because neither it nor Eigen can be interrupted: A = Q T Qᵀ by Householder
// reflections, the eigenvectors of the tridiagonal T by inverse iteration, and then Q applied.

#include "core/numeric/eigensystem.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/numeric/eigen.h"
#include "core/numeric/parallel.h"
#include "core/numeric/product.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

using Eigen::VectorXd;

struct Tridiagonal {
  VectorXd diagonal;
  VectorXd beside;
  /// Row k is the v of the reflection I − v vᵀ that clears column k. Q is their product, in order.
  Matrix reflectors;
};

/// For one column of the lower triangle, from its diagonal down: subtracts v wᵀ + w vᵀ, and adds
/// the column's part of A · next to `image`. Doing both in one pass halves the traffic to memory.
void update_and_multiply(double* column, const double* v, const double* w, const double* next,
                         double* image, int length) {
  const double v0 = v[0];
  const double w0 = w[0];
  const double next0 = next[0];
  column[0] -= 2 * v0 * w0;
  double sum = column[0] * next0;
#pragma omp simd reduction(+ : sum)
  for (int i = 1; i < length; ++i) {
    const double entry = column[i] - v[i] * w0 - w[i] * v0;
    column[i] = entry;
    sum += entry * next[i];
    image[i] += entry * next0;
  }
  image[0] += sum;
}

Tridiagonal tridiagonalise(const Matrix& symmetric, const Progress& progress) {
  constexpr int kParts = 8;  // Fixed, so that the sums do not depend on the number of threads.
  const int n = symmetric.rows();
  Eigen::MatrixXd a = as_eigen(symmetric).transpose().cast<double>();
  Tridiagonal result{VectorXd(n), VectorXd(n - 1), Matrix(n, n)};
  // The last reflection, which has yet to be applied as A − v wᵀ − w vᵀ.
  VectorXd v = VectorXd::Zero(n);
  VectorXd w = v;
  for (int k = 0; k < n; ++k) {
    VectorXd next = a.col(k) - v * w[k] - w * v[k];
    result.diagonal[k] = next[k];
    if (k == n - 1) break;
    next.head(k + 1).setZero();
    result.beside[k] = -std::copysign(next.norm(), next[k + 1]);
    next[k + 1] -= result.beside[k];
    next = std::sqrt(2.0) * next.normalized();
    as_eigen(result.reflectors).row(k) = next.cast<float>();

    Eigen::MatrixXd images = Eigen::MatrixXd::Zero(n, kParts);
    parallel_for(kParts, [&](int part, int /*worker*/) {
      for (int j = k + 1 + part; j < n; j += kParts) {
        update_and_multiply(&a(j, j), &v[j], &w[j], &next[j], &images(j, part), n - j);
      }
    });
    v = next;
    w = images.rowwise().sum();
    w -= 0.5 * w.dot(v) * v;
    progress.report(1 - std::pow(1 - (k + 1.0) / n, 3));
  }
  return result;
}

/// Solves (T − shift) x = b in place, by elimination with row exchanges. T's largest entry is 1.
void solve_shifted(const Tridiagonal& t, double shift, VectorXd& b) {
  constexpr double kLeastPivot = std::numeric_limits<double>::epsilon();
  const int n = b.size();
  // Each row from its diagonal on, and then its right-hand side.
  std::vector<Eigen::Vector4d> upper(n);
  Eigen::Vector4d row(t.diagonal[0] - shift, t.beside[0], 0, b[0]);
  for (int i = 0; i < n; ++i) {
    Eigen::Vector4d below = Eigen::Vector4d::Zero();
    if (i + 1 < n) {
      below << t.beside[i], t.diagonal[i + 1] - shift, i + 2 < n ? t.beside[i + 1] : 0, b[i + 1];
    }
    if (std::abs(below[0]) > std::abs(row[0])) row.swap(below);
    if (std::abs(row[0]) < kLeastPivot) row[0] = kLeastPivot;
    upper[i] = row;
    below -= below[0] / row[0] * row;
    row << below[1], below[2], 0, below[3];
  }
  double after = 0;
  double after_that = 0;
  for (int i = n - 1; i >= 0; --i) {
    b[i] = (upper[i][3] - upper[i][1] * after - upper[i][2] * after_that) / upper[i][0];
    after_that = std::exchange(after, b[i]);
  }
}

/// One a row, for `values` in falling order.
Matrix tridiagonal_eigenvectors(const Tridiagonal& t, const VectorXd& values,
                                const Progress& progress) {
  // Vectors whose eigenvalues lie further apart come out orthogonal to float precision anyway.
  constexpr double kClose = 1e-11;
  // A shift just off the eigenvalue amplifies all the vectors of a repeated one equally.
  constexpr double kOffset = 1e-14;
  constexpr int kIterations = 3;
  const int n = values.size();
  Matrix vectors(n, n);
  int first_close = 0;
  for (int i = 0; i < n; ++i) {
    while (values[first_close] - values[i] > kClose) ++first_close;
    const std::span<float> vector = vectors.row(i);
    Random(0, "inverse iteration", 0, i).fill_normal(vector);
    VectorXd x = as_eigen(vectors).row(i).cast<double>();
    for (int pass = 0; pass < kIterations; ++pass) {
      solve_shifted(t, values[i] + kOffset, x);
      x.normalize();
      as_eigen(vectors).row(i) = x.cast<float>();
      for (int j = first_close; j < i; ++j) {
        add_scaled(vector, vectors.row(j), -dot(vector, vectors.row(j)));
      }
      if (first_close < i) x = as_eigen(vectors).row(i).cast<double>();
    }
    scale(vector, 1 / norm(vector));
    progress.report((i + 1.0) / n);
  }
  return vectors;
}

/// Multiplies each row by Q. The reflections of a block V combine to I − Vᵀ U⁻¹ V, where U is the
/// upper triangle of V Vᵀ with ones on its diagonal.
void apply_reflections(const Matrix& reflectors, Matrix& rows, const Progress& progress) {
  constexpr int kBlock = 64;
  const int n = reflectors.rows();
  for (int end = n; end > 0; end -= kBlock) {
    const int first = std::max(0, end - kBlock);
    const Matrix block = reflectors.row_range(first, end - first);
    Matrix combined = Matrix::identity(block.rows(), block.rows());
    const Matrix overlaps = product(block, transpose(block));
    as_eigen(overlaps).triangularView<Eigen::UnitUpper>().solveInPlace(as_eigen(combined));
    multiply(product(product(rows, transpose(block)), transpose(combined)), block, rows, -1, 1);
    progress.report(1 - 1.0 * first / n);
  }
}

}  // namespace

Eigensystem large_eigensystem(const Matrix& symmetric, const Progress& progress) {
  Tridiagonal t = tridiagonalise(symmetric, progress.part(0, 0.7));
  const double unit =
      std::max({t.diagonal.lpNorm<Eigen::Infinity>(), t.beside.lpNorm<Eigen::Infinity>(), 1e-300});
  t.diagonal /= unit;
  t.beside /= unit;
  VectorXd values = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>()
                        .computeFromTridiagonal(t.diagonal, t.beside, Eigen::EigenvaluesOnly)
                        .eigenvalues()
                        .reverse();
  Matrix vectors = tridiagonal_eigenvectors(t, values, progress.part(0.73, 0.83));
  apply_reflections(t.reflectors, vectors, progress.part(0.83, 1));
  for (int i = 0; i < vectors.rows(); ++i) {
    const auto [least, most] = std::ranges::minmax(vectors.row(i));
    if (most < -least) scale(vectors.row(i), -1);
  }
  values *= unit;
  return {{values.begin(), values.end()}, std::move(vectors)};
}

}  // namespace patchscope
