#include "core/numeric/random.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/numeric/random.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {
namespace {

constexpr hn::RebindToUnsigned<FloatTag> kWordTag;
using Words = hn::Vec<decltype(kWordTag)>;

// Blocks come in batches of 16, word by word, so that every vector width gives the same order.
constexpr int kBatchBlocks = 16;
constexpr std::size_t kBatch = 4 * kBatchBlocks;

template <int kBits>
HWY_INLINE void mix(Words& a, Words& b) {
  a = a + b;
  b = hn::Xor(hn::RotateRight<32 - kBits>(b), a);
}

template <int kFirst, int kSecond, int kThird, int kFourth>
HWY_INLINE void two_rounds(Words* x) {
  mix<kFirst>(x[0], x[1]);
  mix<kSecond>(x[2], x[3]);
  mix<kThird>(x[0], x[3]);
  mix<kFourth>(x[2], x[1]);
}

HWY_INLINE void inject_key(Words* x, const std::uint32_t* schedule, std::uint32_t count) {
#pragma GCC unroll 4
  for (std::uint32_t i = 0; i < 4; ++i) {
    x[i] = x[i] + hn::Set(kWordTag, schedule[(count + i) % 5] + (i == 3 ? count : 0));
  }
}

/// Threefry-4x32-13 (Salmon et al. 2011) for one vector of consecutive blocks.
HWY_INLINE void threefry(const Random::Key& key, std::uint64_t block, std::uint32_t item,
                         Words* x) {
  const std::uint32_t schedule[5] = {key[0], key[1], key[2], key[3],
                                     0x1BD11BDA ^ key[0] ^ key[1] ^ key[2] ^ key[3]};
  x[0] = hn::Set(kWordTag, static_cast<std::uint32_t>(block)) + hn::Iota(kWordTag, 0);
  x[1] = hn::Set(kWordTag, static_cast<std::uint32_t>(block >> 32));
  x[2] = hn::Set(kWordTag, item);
  x[3] = hn::Zero(kWordTag);
  inject_key(x, schedule, 0);
  two_rounds<10, 26, 11, 21>(x);
  two_rounds<13, 27, 23, 5>(x);
  inject_key(x, schedule, 1);
  two_rounds<6, 20, 17, 11>(x);
  two_rounds<25, 10, 18, 20>(x);
  inject_key(x, schedule, 2);
  two_rounds<10, 26, 11, 21>(x);
  two_rounds<13, 27, 23, 5>(x);
  inject_key(x, schedule, 3);
  mix<6>(x[0], x[1]);
  mix<20>(x[2], x[3]);
}

HWY_INLINE Floats to_uniform(Words bits) {
  const Floats whole = hn::ConvertTo(kFloats, hn::BitCast(kInts, hn::ShiftRight<9>(bits)));
  return hn::MulAdd(whole, splat(0x1p-23F), splat(0x1p-24F));
}

/// Box and Muller's pair. The angle covers a half turn, and a spare bit mirrors it.
HWY_INLINE void to_normals(Words& a, Words& b) {
  const Floats radius = hn::Sqrt(splat(-2) * log(to_uniform(a)));
  const Floats angle = (to_uniform(b) - splat(0.5F)) * splat(std::numbers::pi_v<float>);
  const Floats square = angle * angle;
  const Floats sine = angle * polynomial(square, 1.F, -1.F / 6, 1.F / 120, -1.F / 5040,
                                         1.F / 362880, -1.F / 39916800);
  const Floats cosine =
      polynomial(square, 1.F, -1.F / 2, 1.F / 24, -1.F / 720, 1.F / 40320, -1.F / 3628800);
  a = hn::BitCast(kWordTag, radius * sine);
  b = hn::Xor(hn::BitCast(kWordTag, radius * cosine), hn::ShiftLeft<31>(b));
}

}  // namespace

/// Writes `count` four-byte values to `out`, and moves `block` past the blocks that it used.
void random_kernel(const Random::Key& key, std::uint64_t& block, std::uint32_t item,
                   Random::Law law, void* out, std::size_t count) {
  for (std::size_t first = 0; first < count; first += kBatch, block += kBatchBlocks) {
    std::uint32_t batch[kBatch];
#pragma GCC unroll 2
    for (int lane = 0; lane < kBatchBlocks; lane += kWidth) {
      Words x[4];
      threefry(key, block + lane, item, x);
      if (law == Random::Law::normal) {
        to_normals(x[0], x[1]);
        to_normals(x[2], x[3]);
      }
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) {
        if (law == Random::Law::uniform) x[i] = hn::BitCast(kWordTag, to_uniform(x[i]));
        hn::StoreU(x[i], kWordTag, batch + i * kBatchBlocks + lane);
      }
    }
    std::byte* to = static_cast<std::byte*>(out) + 4 * first;
    if (count - first >= kBatch) {
      std::memcpy(to, batch, sizeof batch);
    } else {
      std::memcpy(to, batch, 4 * (count - first));
    }
  }
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {
namespace {

/// FNV-1a. Unlike std::hash it is the same everywhere, which stored runs rely on.
std::uint32_t purpose_hash(std::string_view purpose) {
  std::uint32_t hash = 2166136261U;
  for (const unsigned char byte : purpose) hash = (hash ^ byte) * 16777619U;
  return hash;
}

}  // namespace

HWY_EXPORT(random_kernel);

Random::Random(std::uint64_t seed, std::string_view purpose, std::int64_t iteration,
               std::int64_t item)
    : key_{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32),
           purpose_hash(purpose) + static_cast<std::uint32_t>(iteration >> 32),
           static_cast<std::uint32_t>(iteration)},
      item_(static_cast<std::uint32_t>(item)) {}

void Random::fill(Law law, void* out, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(random_kernel)(key_, block_, item_, law, out, count);
}

void Random::fill_bits(std::span<std::uint32_t> out) { fill(Law::bits, out.data(), out.size()); }
void Random::fill_uniform(std::span<float> out) { fill(Law::uniform, out.data(), out.size()); }
void Random::fill_normal(std::span<float> out) { fill(Law::normal, out.data(), out.size()); }

Matrix Random::normal_matrix(int rows, int cols, float deviation) {
  Matrix result(rows, cols);
  fill_normal(result.values());
  for (float& value : result.values()) value *= deviation;
  return result;
}

std::uint32_t Random::bits() {
  if (used_ == kBuffered) {
    fill_bits(buffer_);
    used_ = 0;
  }
  return buffer_[used_++];
}

float Random::uniform() { return (static_cast<float>(bits() >> 9) + 0.5F) * 0x1p-23F; }

float Random::normal() {
  const float radius = std::sqrt(-2 * std::log(uniform()));
  return radius * std::cos(2 * std::numbers::pi_v<float> * uniform());
}

int Random::below(int bound) {
  const std::uint64_t high = bits();
  return static_cast<int>((high << 32 | bits()) % static_cast<std::uint64_t>(bound));
}

// Marsaglia and Tsang's method. The standard library's differs between implementations.
float Random::gamma(float shape) {
  if (shape < 1) {
    const float larger = gamma(shape + 1);
    return larger * std::pow(uniform(), 1 / shape);
  }
  const float d = shape - 1.F / 3;
  while (true) {
    const float x = normal();
    const float root = 1 + x / std::sqrt(9 * d);
    const float v = root * root * root;
    if (v > 0 && std::log(uniform()) < x * x / 2 + d * (1 - v + std::log(v))) return d * v;
  }
}

std::vector<int> Random::permutation(int count) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (int i = count - 1; i > 0; --i) std::swap(order[i], order[below(i + 1)]);
  return order;
}

}  // namespace patchscope
#endif
