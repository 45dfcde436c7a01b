// Vector helpers for kernels. Highway reads this file once for each instruction set, so its guard
// toggles. Include it after <hwy/foreach_target.h>.

#if defined(PATCHSCOPE_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PATCHSCOPE_SIMD_INL_H
#undef PATCHSCOPE_SIMD_INL_H
#else
#define PATCHSCOPE_SIMD_INL_H
#endif

#include <hwy/highway.h>

#include <cstring>

#include "core/numeric/tile.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;
using Floats = hn::Vec<FloatTag>;
inline constexpr FloatTag kFloats;
inline constexpr hn::RebindToSigned<FloatTag> kInts;
inline constexpr int kWidth = hn::MaxLanes(kFloats);

HWY_INLINE Floats splat(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE void store(Floats value, float* to) { hn::StoreU(value, kFloats, to); }

/// For arrays of any length: lanes past the end read as 0, and are not written.
HWY_INLINE Floats load_at(std::span<const float> values, std::size_t i) {
  if (HWY_LIKELY(i + kWidth <= values.size())) return load(&values[i]);
  float padded[kWidth] = {};
  std::memcpy(padded, &values[i], (values.size() - i) * sizeof(float));
  return load(padded);
}
HWY_INLINE void store_at(Floats value, std::span<float> values, std::size_t i) {
  if (HWY_LIKELY(i + kWidth <= values.size())) return store(value, &values[i]);
  float padded[kWidth];
  store(value, padded);
  std::memcpy(&values[i], padded, (values.size() - i) * sizeof(float));
}

/// c₀ + c₁x + c₂x² + …
template <typename... Rest>
HWY_INLINE Floats polynomial(Floats x, float first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return splat(first);
  } else {
    return hn::MulAdd(polynomial(x, rest...), x, splat(first));
  }
}

/// Good to about 2e-7. Arguments are clamped to ±87, so the result is never 0 or infinite.
HWY_INLINE Floats exp(Floats x) {
  x = hn::Min(splat(87), hn::Max(splat(-87), x));
  const Floats n = hn::Round(x * splat(1.44269504F));
  // ln 2 in two parts, of which the first has an exact product with n.
  const Floats r = hn::MulAdd(n, splat(2.12194440e-4F), hn::MulAdd(n, splat(-0.693359375F), x));
  const Floats series = polynomial(r, 1.F, 1.F, 0.5F, 1.F / 6, 1.F / 24, 1.F / 120, 1.F / 720);
  const auto exponent = hn::ShiftLeft<23>(hn::ConvertTo(kInts, n));
  return hn::BitCast(kFloats, hn::BitCast(kInts, series) + exponent);
}

/// For positive, normal x. Good to about 2e-7.
HWY_INLINE Floats log(Floats x) {
  // Splits x into 2ⁿ m with m in [√½, √2); then log m = 2 artanh((m − 1) / (m + 1)).
  const auto bits = hn::BitCast(kInts, x);
  const auto n = hn::ShiftRight<23>(bits - hn::Set(kInts, 0x3f3504f3));
  const Floats m = hn::BitCast(kFloats, bits - hn::ShiftLeft<23>(n));
  const Floats s = (m - splat(1)) / (m + splat(1));
  const Floats series = s * polynomial(s * s, 2.F, 2.F / 3, 2.F / 5, 2.F / 7, 2.F / 9);
  return hn::MulAdd(hn::ConvertTo(kFloats, n), splat(0.693147181F), series);
}

HWY_INLINE Floats sigmoid(Floats x) { return splat(1) / (splat(1) + exp(hn::Neg(x))); }

/// log(1 + eˣ).
HWY_INLINE Floats softplus(Floats x) {
  return hn::Max(x, splat(0)) + log(splat(1) + exp(hn::Neg(hn::Abs(x))));
}

/// Σ log xᵢ for positive, normal xᵢ, at the cost of one logarithm: mantissas are multiplied and
/// exponents added.
class LogSum {
 public:
  HWY_INLINE void add(Floats x) {
    const auto bits = hn::BitCast(kInts, mantissa_ * x);
    const auto n = hn::ShiftRight<23>(bits - hn::Set(kInts, 0x3f800000));
    exponent_ = exponent_ + n;
    mantissa_ = hn::BitCast(kFloats, bits - hn::ShiftLeft<23>(n));
  }
  HWY_INLINE Floats total() const {
    return hn::MulAdd(hn::ConvertTo(kFloats, exponent_), splat(0.693147181F), log(mantissa_));
  }
  HWY_INLINE LogSum() : mantissa_(splat(1)), exponent_(hn::Zero(kInts)) {}

 private:
  Floats mantissa_;
  hn::Vec<hn::RebindToSigned<FloatTag>> exponent_;
};

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
