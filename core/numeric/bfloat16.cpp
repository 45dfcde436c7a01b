#include "core/numeric/bfloat16.h"

#ifdef __x86_64__

#include <hwy/targets.h>
#include <immintrin.h>

#include <algorithm>

#include "core/numeric/tile.h"

// Highway 1.0 has no target for these instructions, so this file uses them directly.
#define PATCHSCOPE_BFLOAT16 __attribute__((target("avx512f,avx512bw,avx512vl,avx512bf16")))

namespace patchscope::bfloat16 {
namespace {

constexpr int kVectorWidth = 16;
constexpr int kVectorsPerRow = kLanes / kVectorWidth;
/// 6 × 4 sums, a row of the tile and a weight fit in the 32 registers.
constexpr int kRowsPerBlock = 6;

int pair_count(int values) { return (values + 1) / 2; }

/// Rounds two rows of a tile, and interleaves them lane by lane.
PATCHSCOPE_BFLOAT16 inline void pair_rows(const float* even, const float* odd, float* out) {
  const __m512i half = _mm512_set1_epi32(0x8000);
  for (int lane = 0; lane < kLanes; lane += kVectorWidth) {
    const __m512i low = _mm512_add_epi32(_mm512_loadu_si512(even + lane), half);
    const __m512i high = _mm512_add_epi32(_mm512_loadu_si512(odd + lane), half);
    _mm512_store_si512(out + lane,
                       _mm512_mask_blend_epi16(0xAAAAAAAA, _mm512_bsrli_epi128(low, 2), high));
  }
}

template <int kRows>
PATCHSCOPE_BFLOAT16 void multiply_blocks(Packed weights, int first, const float* paired, float* out,
                                         bool add) {
  constexpr int kSums = kRows * kVectorsPerRow;
  const int pairs = pair_count(weights.cols);
  for (; first + kRows <= weights.rows; first += kRows) {
    float* to = out + first * kLanes;
    __m512 sums[kSums];
#pragma GCC unroll 24
    for (int i = 0; i < kSums; ++i) {
      sums[i] = _mm512_maskz_loadu_ps(add ? 0xFFFF : 0, to + i * kVectorWidth);
    }
    const std::uint32_t* weight = weights.pairs + first * pairs;
    const float* from = paired;
    for (int k = 0; k < pairs; ++k, ++weight, from += kLanes) {
#pragma GCC unroll 24
      for (int i = 0; i < kSums; ++i) {
        const __m512i factor = _mm512_set1_epi32(weight[i / kVectorsPerRow * pairs]);
        const __m512i lanes = _mm512_load_si512(from + i % kVectorsPerRow * kVectorWidth);
        sums[i] = _mm512_dpbf16_ps(sums[i], reinterpret_cast<__m512bh>(factor),
                                   reinterpret_cast<__m512bh>(lanes));
      }
    }
#pragma GCC unroll 24
    for (int i = 0; i < kSums; ++i) _mm512_storeu_ps(to + i * kVectorWidth, sums[i]);
  }
  if constexpr (kRows > 1) multiply_blocks<kRows * 2 / 3>(weights, first, paired, out, add);
}

}  // namespace

bool is_faster(const Matrix& weights) {
  // Intel's cores issue these instructions at half the rate of float32 ones, and so gain nothing.
  static const bool faster = __builtin_cpu_is("amd") && __builtin_cpu_supports("avx512bf16") &&
                             (hwy::SupportedTargets() & HWY_AVX3) != 0;
  // In a smaller product, rounding the tile costs more than it saves.
  constexpr int kSmallestSide = 32;
  return faster && std::min(weights.rows(), weights.cols()) >= kSmallestSide;
}

PATCHSCOPE_BFLOAT16 std::vector<std::uint32_t> pack(const Matrix& values) {
  const int pairs = pair_count(values.cols());
  std::vector<std::uint32_t> packed(static_cast<std::size_t>(values.rows()) * pairs);
  for (int r = 0; r < values.rows(); ++r) {
    for (int c = 0; c < values.cols(); c += kVectorWidth) {
      const __mmask16 inside = (1U << std::min(kVectorWidth, values.cols() - c)) - 1;
      const __m256bh rounded = _mm512_cvtneps_pbh(_mm512_maskz_loadu_ps(inside, &values.row(r)[c]));
      _mm256_mask_storeu_epi16(&packed[r * pairs + c / 2], inside,
                               reinterpret_cast<__m256i>(rounded));
    }
  }
  return packed;
}

PATCHSCOPE_BFLOAT16 void multiply(Packed weights, const float* in, float* out, bool add) {
  thread_local Tile paired;
  const int pairs = pair_count(weights.cols);
  if (paired.rows() < pairs) paired = make_tile(pairs);
  for (int k = 0; k < pairs; ++k) {
    // The last of an odd number of rows is paired with itself, and meets a weight of zero.
    const int odd = std::min(2 * k + 1, weights.cols - 1);
    pair_rows(in + 2 * k * kLanes, in + odd * kLanes, lanes(paired, k));
  }
  multiply_blocks<kRowsPerBlock>(weights, 0, paired.data(), out, add);
}

}  // namespace patchscope::bfloat16

#else

#include <cstdlib>

namespace patchscope::bfloat16 {

bool is_faster(const Matrix& /*weights*/) { return false; }
std::vector<std::uint32_t> pack(const Matrix& /*values*/) { std::abort(); }
void multiply(Packed /*weights*/, const float* /*in*/, float* /*out*/, bool /*add*/) {
  std::abort();
}

}  // namespace patchscope::bfloat16

#endif
