#include "core/numeric/adam.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/numeric/adam.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

void adam_kernel(Matrix& moments, std::span<float> gradient, float rate, float momentum) {
  constexpr float kMemory = 0.99F;
  constexpr float kTiny = 1e-20F;
  const int size = static_cast<int>(gradient.size());
  // A running mean of ones is the total weight that the moments have gathered.
  const float mean_weight = moments(0, size) += (1 - momentum) * (1 - moments(0, size));
  const float square_weight = moments(1, size) += (1 - kMemory) * (1 - moments(1, size));
  const std::span<float> means = moments.row(0).first(size);
  const std::span<float> squares = moments.row(1).first(size);
  for (int i = 0; i < size; i += kWidth) {
    const Floats g = load_at(gradient, i);
    const Floats mean = splat(momentum) * load_at(means, i) + splat(1 - momentum) * g;
    const Floats square = splat(kMemory) * load_at(squares, i) + splat(1 - kMemory) * g * g;
    store_at(mean, means, i);
    store_at(square, squares, i);
    const Floats deviation = hn::Sqrt(square * splat(1 / square_weight) + splat(kTiny));
    store_at(splat(rate / mean_weight) * mean / deviation, gradient, i);
  }
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {

HWY_EXPORT(adam_kernel);

void Adam::to_step(std::span<float> gradient, float rate, float momentum) {
  const int columns = static_cast<int>(gradient.size()) + 1;
  if (moments.rows() != 2 || moments.cols() != columns) moments = Matrix(2, columns);
  HWY_DYNAMIC_DISPATCH(adam_kernel)(moments, gradient, rate, momentum);
}

}  // namespace patchscope
#endif
