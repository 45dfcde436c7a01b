#pragma once

#include <string>

namespace patchscope {

/// A fraction of a millisecond of nothing but multiply-adds, to find the CPU's peak. Returns the
/// floating-point operations done.
double run_multiply_adds();

/// The instruction set that the kernels use on this CPU: "AVX-512", "AVX2", "NEON" or "plain".
std::string instruction_set();

/// Makes the process run as on a CPU without AVX-512. Call it before any product.
void avoid_avx512();

}  // namespace patchscope
