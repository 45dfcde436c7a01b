#include "core/numeric/tile.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/numeric/tile.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {
namespace {

// A block of sums stays in registers: 6 × 2 of AVX2's 16, or 6 × 4 of AVX-512's or NEON's 32.
constexpr int kRowsAtOnce = 6;
constexpr int kVectorsAtOnce = kWidth == 16 || HWY_ARCH_ARM_A64 ? 4 : 2;

template <int kRows, bool kAdd>
HWY_INLINE void multiply_rows(const Operand& weights, int first, const float* in, float* out) {
  const std::ptrdiff_t row_step = weights.transposed ? 1 : weights.stride;
  const std::ptrdiff_t col_step = weights.transposed ? weights.stride : 1;
  const int cols = weights.cols;
  for (int lane = 0; lane < kLanes; lane += kVectorsAtOnce * kWidth) {
    float* to = out + first * kLanes + lane;
    Floats sums[kRows * kVectorsAtOnce];
#pragma GCC unroll 24
    for (int i = 0; i < kRows * kVectorsAtOnce; ++i) {
      sums[i] =
          kAdd ? load(to + i / kVectorsAtOnce * kLanes + i % kVectorsAtOnce * kWidth) : splat(0);
    }
    const float* weight = weights.data + first * row_step;
    const float* from = in + lane;
#pragma GCC unroll 2
    for (int k = 0; k < cols; ++k, weight += col_step, from += kLanes) {
#pragma GCC unroll 24
      for (int i = 0; i < kRows * kVectorsAtOnce; ++i) {
        sums[i] = hn::MulAdd(splat(weight[i / kVectorsAtOnce * row_step]),
                             load(from + i % kVectorsAtOnce * kWidth), sums[i]);
      }
    }
#pragma GCC unroll 24
    for (int i = 0; i < kRows * kVectorsAtOnce; ++i) {
      store(sums[i], to + i / kVectorsAtOnce * kLanes + i % kVectorsAtOnce * kWidth);
    }
  }
}

template <int kRows, bool kAdd>
void multiply_from(const Operand& weights, int first, const float* in, float* out) {
  for (; first + kRows <= weights.rows; first += kRows) {
    multiply_rows<kRows, kAdd>(weights, first, in, out);
  }
  if constexpr (kRows > 1) multiply_from<kRows * 2 / 3, kAdd>(weights, first, in, out);
}

}  // namespace

void tile_product(const Operand& weights, const float* in, float* out, bool add) {
  (add ? multiply_from<kRowsAtOnce, true> : multiply_from<kRowsAtOnce, false>)(weights, 0, in, out);
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {

HWY_EXPORT(tile_product);

void multiply_tile(Operand weights, const float* in, float* out) {
  HWY_DYNAMIC_DISPATCH(tile_product)(weights, in, out, false);
}

void multiply_add_tile(Operand weights, const float* in, float* out) {
  HWY_DYNAMIC_DISPATCH(tile_product)(weights, in, out, true);
}

int load_tile(const Matrix& items, int first, Tile& tile) {
  const int count = std::min(kLanes, items.rows() - first);
  for (int lane = 0; lane < kLanes; ++lane) {
    const std::span<const float> item = items.row(first + std::min(lane, count - 1));
    float* to = lanes(tile) + lane;
    for (std::size_t i = 0; i < item.size(); ++i) to[i * kLanes] = item[i];
  }
  return count;
}

void store_tile(const Tile& tile, int first, Matrix& items) {
  for (int lane = 0; lane < std::min(kLanes, items.rows() - first); ++lane) {
    const std::span<float> item = items.row(first + lane);
    const float* from = lanes(tile) + lane;
    for (std::size_t i = 0; i < item.size(); ++i) item[i] = from[i * kLanes];
  }
}

}  // namespace patchscope
#endif
