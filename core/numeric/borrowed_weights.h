#pragma once

#include "core/numeric/tile_weights.h"

namespace patchscope {

/// Multiplies tiles by a matrix that lives elsewhere, or by its transpose. Unlike TileWeights it
/// rounds the matrix only at the first rough product, so binding is free, but only one thread may
/// use it.
class BorrowedWeights {
 public:
  /// The matrix must outlive its use here. Call this again when it changes.
  void bind(const Matrix& values);

  void multiply(const float* in, float* out, Precision precision);
  /// out = valuesᵀ · in, or with `add`, out += valuesᵀ · in.
  void multiply_transposed(const float* in, float* out, Precision precision, bool add = false);

 private:
  const Matrix* values_ = nullptr;
  std::vector<std::uint32_t> pairs_;
  std::vector<std::uint32_t> transposed_pairs_;
};

}  // namespace patchscope
