#include "core/analysis/filters/spectrum.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

namespace patchscope {

Matrix amplitude_spectrum(std::span<const float> picture, const PatchShape& shape, int size) {
  Matrix spectrum(size, size);
  for (int channel = 0; channel < shape.channels; ++channel) {
    // Wrapping a larger picture around samples its transform exactly.
    cv::Mat1f padded = cv::Mat1f::zeros(size, size);
    for (int pixel = 0; pixel < shape.height * shape.width; ++pixel) {
      padded(pixel / shape.width % size, pixel % shape.width % size) +=
          picture[pixel * shape.channels + channel];
    }
    cv::Mat transform;
    cv::dft(padded, transform, cv::DFT_COMPLEX_OUTPUT);
    for (int r = 0; r < size; ++r) {
      for (int c = 0; c < size; ++c) {
        const auto& value = transform.at<cv::Vec2f>(r, c);
        spectrum((r + size / 2) % size, (c + size / 2) % size) += value.dot(value);
      }
    }
  }
  for (float& value : spectrum.values()) value = std::sqrt(value);
  return spectrum;
}

}  // namespace patchscope
