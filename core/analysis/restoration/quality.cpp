#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/restoration/restoration.h"
#include "core/base/error.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"

namespace patchscope {

Image with_noise(Image image, double noise, std::uint64_t seed) {
  std::vector<float> draws(image.pixels.size());
  Random(seed, "pixel noise").fill_normal(draws);
  add_scaled(image.pixels, draws, noise);
  return image;
}

double estimate_noise(const Image& image) {
  constexpr double kMedianOfUnitGaussian = 0.6745;
  std::vector<float> details;
  for (int y = 1; y < image.height; y += 2) {
    for (int x = 1; x < image.width; x += 2) {
      for (int c = 0; c < image.channels; ++c) {
        const float detail = image.at(y, x, c) - image.at(y - 1, x, c) - image.at(y, x - 1, c) +
                             image.at(y - 1, x - 1, c);
        if (std::isfinite(detail)) details.push_back(std::abs(detail) / 2);
      }
    }
  }
  if (details.empty()) return 0;
  const auto middle = details.begin() + std::ssize(details) / 2;
  std::ranges::nth_element(details, middle);
  return *middle / kMedianOfUnitGaussian;
}

double psnr(const Image& image, const Image& original) {
  if (image.shape() != original.shape()) {
    throw InputError(fmt::format(
        "The original has {} × {} × {} values, and the image {} × {} × {}.", original.width,
        original.height, original.channels, image.width, image.height, image.channels));
  }
  // Signed data have no black to clip at.
  const auto [least, most] = std::ranges::minmax(original.pixels);
  const float low = std::min(least, 0.0F);
  const float high = std::max(most, 1.0F);
  double squares = 0;
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    squares += std::pow(std::clamp(image.pixels[i], low, high) - original.pixels[i], 2);
  }
  return -10 * std::log10(squares / image.pixels.size());
}

}  // namespace patchscope
