#pragma once

#include "core/numeric/matrix.h"

namespace patchscope {

/// A read-only block of a matrix, perhaps transposed. It does not own the values.
struct Operand {
  Operand(const Matrix& m) : data(m.data()), rows(m.rows()), cols(m.cols()), stride(m.cols()) {}

  /// `count` of the rows, from `first`.
  Operand row_range(int first, int count) const;

  const float* data;
  int rows;  ///< After any transposition.
  int cols;
  int stride;
  bool transposed = false;
};

Operand transpose(Operand a);

/// out = scale · a b + keep · out, by oneDNN. Large products are shared among the threads in
/// blocks of a fixed size, so the result does not depend on their number.
void multiply(Operand a, Operand b, Matrix& out, float scale = 1, float keep = 0);

Matrix product(Operand a, Operand b);

}  // namespace patchscope
