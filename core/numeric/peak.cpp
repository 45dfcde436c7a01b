#include "core/numeric/peak.h"

#ifdef __x86_64__
#include <dnnl.h>
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/numeric/peak.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

double multiply_adds() {
  // Enough independent sums to fill two pipelines, and few enough for AVX2's registers.
  constexpr int kSums = 12;
  constexpr int kRounds = 50000;
  volatile float opaque = 0.5F;
  const Floats factor = splat(opaque);
  Floats sums[kSums];
#pragma GCC unroll 12
  for (Floats& sum : sums) sum = splat(opaque);
  for (int round = 0; round < kRounds; ++round) {
#pragma GCC unroll 12
    for (Floats& sum : sums) sum = hn::MulAdd(sum, factor, factor);
  }
#pragma GCC unroll 12
  for (const Floats& sum : sums) opaque = hn::GetLane(sum);
  return 2.0 * kWidth * kSums * kRounds;
}

int vector_width() { return kWidth; }

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {

HWY_EXPORT(multiply_adds);
HWY_EXPORT(vector_width);

double run_multiply_adds() { return HWY_DYNAMIC_DISPATCH(multiply_adds)(); }

std::string instruction_set() {
  const int width = HWY_DYNAMIC_DISPATCH(vector_width)();
  if (HWY_ARCH_ARM_A64 && width == 4) return "NEON";
  return width == 16 ? "AVX-512" : width == 8 ? "AVX2" : "plain";
}

void avoid_avx512() {
#ifdef __x86_64__
  // Highway gives the later kinds of AVX-512 the lower bits.
  hwy::DisableTargets(HWY_AVX3 | (HWY_AVX3 - 1));
  dnnl_set_max_cpu_isa(dnnl_cpu_isa_avx2);
#endif
}

}  // namespace patchscope
#endif
