#pragma once

#include <cstdint>
#include <vector>

#include "core/numeric/matrix.h"

// Tile products on AVX-512's bfloat16 instructions, for TileWeights.

namespace patchscope::bfloat16 {

/// Whether this CPU has the instructions and gains from them at this size. If not, call nothing
/// else here.
bool is_faster(const Matrix& weights);

/// Each row as words that hold two neighbouring values. An odd row ends with a zero.
std::vector<std::uint32_t> pack(const Matrix& values);

struct Packed {
  const std::uint32_t* pairs;
  int rows;
  int cols;
};

/// out = weights · in, or out += weights · in. The sums are kept in float32.
void multiply(Packed weights, const float* in, float* out, bool add);

}  // namespace patchscope::bfloat16
