#include "core/export/pictures.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace patchscope {

Matrix patch_pictures(const Preprocess& preprocess, const Matrix& whitened) {
  const std::vector<float>& mean = preprocess.mean;
  const double level = std::accumulate(mean.begin(), mean.end(), 0.0) / std::ssize(mean);
  Matrix pictures = preprocess.patch_pixels(whitened);
  for (float& value : pictures.values()) value -= static_cast<float>(level);
  return pictures;
}

float limit_for_most_pixels(const Matrix& pictures) {
  std::vector<float> sizes;
  for (const float value : pictures.values()) {
    if (std::isfinite(value) && value != 0) sizes.push_back(std::abs(value));
  }
  if (sizes.empty()) return 1;
  const auto high = sizes.begin() + std::ssize(sizes) * 99 / 100;
  std::ranges::nth_element(sizes, high);
  return *high;
}

}  // namespace patchscope
