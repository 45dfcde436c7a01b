#include "core/numeric/tile_weights.h"

#include "core/numeric/bfloat16.h"

namespace patchscope {

TileWeights::TileWeights(Matrix values) : values_(std::move(values)) {
  if (bfloat16::is_faster(values_)) pairs_ = bfloat16::pack(values_);
}

void TileWeights::multiply(const float* in, float* out, Precision precision) const {
  if (precision == Precision::full || pairs_.empty()) return multiply_tile(values_, in, out);
  bfloat16::multiply({pairs_.data(), values_.rows(), values_.cols()}, in, out, false);
}

void TileWeights::multiply_add(const float* in, float* out, Precision precision) const {
  if (precision == Precision::full || pairs_.empty()) return multiply_add_tile(values_, in, out);
  bfloat16::multiply({pairs_.data(), values_.rows(), values_.cols()}, in, out, true);
}

}  // namespace patchscope
