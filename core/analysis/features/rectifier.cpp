#include "core/analysis/features/rectifier.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/analysis/features/rectifier.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

void split_signs(std::span<const float> responses, float threshold, std::span<float> code) {
  const std::span<float> positive = code.first(responses.size());
  const std::span<float> negative = code.last(responses.size());
  for (std::size_t i = 0; i < responses.size(); i += kWidth) {
    const Floats y = load_at(responses, i);
    store_at(hn::Max(y - splat(threshold), splat(0)), positive, i);
    store_at(hn::Max(splat(-threshold) - y, splat(0)), negative, i);
  }
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {
namespace {

HWY_EXPORT(split_signs);

/// ε, which keeps the noise of a flat patch from being raised to full contrast.
constexpr float kContrastFloor = 0.1F;

}  // namespace

Rectifier::Rectifier(const Model& model, float threshold) : threshold_(threshold) {
  std::vector<FilterBank> banks = model.banks();
  if (banks.empty() || banks.front().vectors.cols() != model.dimension())
    throw InputError("Rectified features need a model whose filters have the size of its patches.");
  Matrix& vectors = banks.front().vectors;
  std::vector<float> factors = row_norms(vectors);
  for (float& factor : factors) factor = factor > 0 ? 1 / factor : 0;
  scale_rows(vectors, factors);
  filters_ = vectors.transposed();
}

Matrix Rectifier::operator()(Matrix patches) const {
  for (int r = 0; r < patches.rows(); ++r) {
    const std::span<float> patch = patches.row(r);
    scale(patch, 1 / std::sqrt(dot(patch, patch) / patch.size() + kContrastFloor));
  }
  const Matrix responses = product(patches, filters_);
  Matrix codes(patches.rows(), 2 * filters_.cols());
  for (int r = 0; r < codes.rows(); ++r)
    HWY_DYNAMIC_DISPATCH(split_signs)(responses.row(r), threshold_, codes.row(r));
  return codes;
}

}  // namespace patchscope
#endif
