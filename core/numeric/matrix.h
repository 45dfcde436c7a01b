#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <vector>

namespace patchscope {

/// Starts storage on a cache line, as the vector kernels need.
template <typename T>
struct AlignedAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{64};

  AlignedAllocator() = default;
  template <typename U>
  explicit AlignedAllocator(const AlignedAllocator<U>& /*other*/) {}
  T* allocate(std::size_t n) { return static_cast<T*>(::operator new(n * sizeof(T), kAlignment)); }
  void deallocate(T* data, std::size_t /*n*/) { ::operator delete(data, kAlignment); }
  bool operator==(const AlignedAllocator&) const = default;
};

/// Dense, row-major float32, laid out as NumPy would. A set of patches has one patch a row.
/// This header stays free of Eigen so that builds stay quick; eigen.h maps one onto the other.
class Matrix {
 public:
  Matrix() = default;
  Matrix(int rows, int cols, float fill = 0);
  Matrix(int rows, int cols, std::span<const float> values);
  /// Ones on the main diagonal.
  static Matrix identity(int rows, int cols);

  int rows() const { return rows_; }
  int cols() const { return cols_; }
  std::size_t size() const { return values_.size(); }
  bool empty() const { return values_.empty(); }

  float* data() { return values_.data(); }
  const float* data() const { return values_.data(); }
  std::span<float> values() { return values_; }
  std::span<const float> values() const { return values_; }
  std::span<float> row(int r) { return {data() + offset(r), offset(1)}; }
  std::span<const float> row(int r) const { return {data() + offset(r), offset(1)}; }
  float& operator()(int r, int c) { return values_[offset(r) + c]; }
  float operator()(int r, int c) const { return values_[offset(r) + c]; }

  void fill(float value);
  Matrix transposed() const;
  Matrix block(int first_row, int first_col, int rows, int cols) const;
  void set_block(int first_row, int first_col, const Matrix& block);
  Matrix row_range(int first, int count) const { return block(first, 0, count, cols_); }
  Matrix select_rows(std::span<const int> indices) const;
  /// At most `most` of the rows, in their order.
  Matrix evenly_spaced(int most) const;

  bool operator==(const Matrix&) const = default;

 private:
  std::size_t offset(int r) const { return static_cast<std::size_t>(r) * cols_; }

  int rows_ = 0;
  int cols_ = 0;
  std::vector<float, AlignedAllocator<float>> values_;
};

/// The rows of one, and then those of the other.
Matrix stack_rows(const Matrix& upper, const Matrix& lower);

}  // namespace patchscope
