#include <cmath>

#include "core/numeric/linalg.h"
#include "core/numeric/product.h"

namespace patchscope {
namespace {

/// Below this size a product costs more to call than to do.
constexpr int kSmallestSplit = 16;

/// Returns R⁻¹ for the Cholesky factor R of `a`, and adds log det a.
std::optional<Matrix> small_inverse_factor(Matrix a, double& log_determinant) {
  const int size = a.rows();
  Matrix result = Matrix::identity(size, size);
  for (int k = 0; k < size; ++k) {
    const float pivot = a(k, k);
    if (!(pivot > 0 && std::isfinite(pivot))) return std::nullopt;
    log_determinant += std::log(pivot);
    for (int r = k + 1; r < size; ++r) {
      const float ratio = a(r, k) / pivot;
      for (int c = k + 1; c <= r; ++c) a(r, c) -= ratio * a(c, k);
      for (int c = 0; c <= k; ++c) result(r, c) -= ratio * result(k, c);
    }
    for (int c = 0; c <= k; ++c) result(k, c) /= std::sqrt(pivot);
  }
  return result;
}

/// The same by halves, which leaves nearly all the work to products.
std::optional<Matrix> inverse_factor(const Matrix& a, double& log_determinant) {
  if (a.rows() <= kSmallestSplit) return small_inverse_factor(a, log_determinant);
  const int top = a.rows() / 2;
  const int bottom = a.rows() - top;
  const std::optional<Matrix> first = inverse_factor(a.block(0, 0, top, top), log_determinant);
  if (!first) return std::nullopt;
  const Matrix coupling = product(a.block(top, 0, bottom, top), transpose(*first));
  Matrix complement = a.block(top, top, bottom, bottom);
  multiply(coupling, transpose(coupling), complement, -1, 1);
  const std::optional<Matrix> second = inverse_factor(complement, log_determinant);
  if (!second) return std::nullopt;
  Matrix corner(bottom, top);
  multiply(*second, product(coupling, *first), corner, -1);
  Matrix result(a.rows(), a.rows());
  result.set_block(0, 0, *first);
  result.set_block(top, 0, corner);
  result.set_block(top, top, *second);
  return result;
}

}  // namespace

std::optional<Inverse> inverse_cholesky(const Matrix& a) {
  double log_determinant = 0;
  std::optional<Matrix> factor = inverse_factor(a, log_determinant);
  if (!factor) return std::nullopt;
  return Inverse{std::move(*factor), log_determinant};
}

std::optional<Inverse> invert_positive(const Matrix& a) {
  std::optional<Inverse> result = inverse_cholesky(a);
  if (result) result->matrix = product(transpose(result->matrix), result->matrix);
  return result;
}

}  // namespace patchscope
