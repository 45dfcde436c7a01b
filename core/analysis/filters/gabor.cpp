#include "core/analysis/filters/gabor.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace patchscope {
namespace {

/// How far from its peak the envelope's spectrum falls to a half, in cycles a pixel.
float spectral_half_width(float deviation) {
  return std::sqrt(2 * std::numbers::ln2_v<float>) / (2 * std::numbers::pi_v<float> * deviation);
}

}  // namespace

float Gabor::envelope(float column, float row) const {
  const float u = (column - x) * std::sin(orientation) + (row - y) * std::cos(orientation);
  const float v = (column - x) * std::cos(orientation) - (row - y) * std::sin(orientation);
  return std::exp(-0.5F * (u * u / (width * width) + v * v / (length * length)));
}

float Gabor::at(float column, float row) const {
  const float u = (column - x) * std::sin(orientation) + (row - y) * std::cos(orientation);
  return amplitude * envelope(column, row) *
         std::cos(2 * std::numbers::pi_v<float> * frequency * u + phase);
}

float Gabor::frequency_bandwidth() const {
  const float half = spectral_half_width(width);
  return std::log2((frequency + half) / (frequency - half));
}

float Gabor::orientation_bandwidth() const {
  return 2 * std::atan(spectral_half_width(length) / frequency);
}

float GaborFit::colourfulness() const {
  if (colour.size() < 2) return 0;
  const float sum = std::accumulate(colour.begin(), colour.end(), 0.0F);
  return std::max(0.0F, 1 - sum * sum / static_cast<float>(colour.size()));
}

std::vector<float> GaborFit::picture(const PatchShape& shape) const {
  std::vector<float> pixels;
  for (int row = 0; row < shape.height; ++row) {
    for (int column = 0; column < shape.width; ++column) {
      const float value = at(static_cast<float>(column), static_cast<float>(row)) + offset;
      for (const float weight : colour) pixels.push_back(value * weight);
    }
  }
  return pixels;
}

int count_good(std::span<const GaborFit> fits) {
  return static_cast<int>(std::ranges::count_if(fits, &GaborFit::good));
}

}  // namespace patchscope
