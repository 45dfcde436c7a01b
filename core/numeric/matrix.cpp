#include "core/numeric/matrix.h"

#include <algorithm>
#include <cassert>

namespace patchscope {

Matrix::Matrix(int rows, int cols, float fill)
    : rows_(rows), cols_(cols), values_(offset(rows), fill) {}

Matrix::Matrix(int rows, int cols, std::span<const float> values)
    : rows_(rows), cols_(cols), values_(values.begin(), values.end()) {
  assert(values.size() == offset(rows));
}

Matrix Matrix::identity(int rows, int cols) {
  Matrix result(rows, cols);
  for (int i = 0; i < std::min(rows, cols); ++i) result(i, i) = 1;
  return result;
}

void Matrix::fill(float value) { std::ranges::fill(values_, value); }

Matrix Matrix::transposed() const {
  Matrix result(cols_, rows_);
  // A few rows at a time, so that each line of the result is written while it is in cache.
  constexpr int kBand = 8;
  for (int first = 0; first < rows_; first += kBand) {
    const int last = std::min(first + kBand, rows_);
    for (int c = 0; c < cols_; ++c) {
      for (int r = first; r < last; ++r) result(c, r) = (*this)(r, c);
    }
  }
  return result;
}

Matrix Matrix::block(int first_row, int first_col, int rows, int cols) const {
  assert(first_row + rows <= rows_ && first_col + cols <= cols_);
  Matrix result(rows, cols);
  for (int r = 0; r < rows; ++r) {
    std::ranges::copy(row(first_row + r).subspan(first_col, cols), result.row(r).begin());
  }
  return result;
}

void Matrix::set_block(int first_row, int first_col, const Matrix& block) {
  assert(first_row + block.rows() <= rows_ && first_col + block.cols() <= cols_);
  for (int r = 0; r < block.rows(); ++r) {
    std::ranges::copy(block.row(r), row(first_row + r).begin() + first_col);
  }
}

Matrix Matrix::select_rows(std::span<const int> indices) const {
  Matrix result(static_cast<int>(indices.size()), cols_);
  for (int r = 0; r < result.rows(); ++r) std::ranges::copy(row(indices[r]), result.row(r).begin());
  return result;
}

Matrix Matrix::evenly_spaced(int most) const {
  std::vector<int> indices(std::min(most, rows_));
  for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = i * rows_ / indices.size();
  return select_rows(indices);
}

Matrix stack_rows(const Matrix& upper, const Matrix& lower) {
  Matrix both(upper.rows() + lower.rows(), upper.cols());
  both.set_block(0, 0, upper);
  both.set_block(upper.rows(), 0, lower);
  return both;
}

}  // namespace patchscope
