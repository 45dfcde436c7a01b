#include "core/numeric/borrowed_weights.h"

#include "core/numeric/bfloat16.h"

namespace patchscope {

void BorrowedWeights::bind(const Matrix& values) {
  values_ = &values;
  pairs_.clear();
  transposed_pairs_.clear();
}

void BorrowedWeights::multiply(const float* in, float* out, Precision precision) {
  const Matrix& values = *values_;
  if (precision == Precision::full || !bfloat16::is_faster(values)) {
    return multiply_tile(values, in, out);
  }
  if (pairs_.empty()) pairs_ = bfloat16::pack(values);
  bfloat16::multiply({pairs_.data(), values.rows(), values.cols()}, in, out, false);
}

void BorrowedWeights::multiply_transposed(const float* in, float* out, Precision precision,
                                          bool add) {
  const Matrix& values = *values_;
  if (precision == Precision::full || !bfloat16::is_faster(values)) {
    return (add ? multiply_add_tile : multiply_tile)(transpose(values), in, out);
  }
  if (transposed_pairs_.empty()) transposed_pairs_ = bfloat16::pack(values.transposed());
  bfloat16::multiply({transposed_pairs_.data(), values.cols(), values.rows()}, in, out, add);
}

}  // namespace patchscope
