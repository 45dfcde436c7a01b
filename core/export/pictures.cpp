#include "core/export/pictures.h"

#include <algorithm>
#include <cmath>

namespace patchscope {
namespace {

// The mean of photographs is flat in each channel, and that of aligned digits or faces is not.
bool mean_is_a_picture(const Preprocess& preprocess) {
  const std::vector<float>& mean = preprocess.mean;
  const int channels = preprocess.shape.channels;
  const int pixels = preprocess.shape.height * preprocess.shape.width;
  std::vector<double> level(channels);
  for (int i = 0; i < std::ssize(mean); ++i) level[i % channels] += mean[i] / pixels;
  double pattern = 0;
  for (int i = 0; i < std::ssize(mean); ++i) pattern += std::pow(mean[i] - level[i % channels], 2);
  double variance = 0;
  for (const float eigenvalue : preprocess.eigenvalues) variance += eigenvalue;
  return pattern > 0.02 * variance;
}

}  // namespace

Matrix patch_pictures(const Preprocess& preprocess, const Matrix& whitened) {
  return mean_is_a_picture(preprocess) ? preprocess.patch_pixels(whitened)
                                       : preprocess.basis_pixels(whitened);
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
