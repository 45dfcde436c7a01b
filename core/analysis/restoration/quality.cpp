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
  // A blank background or a clipped highlight has no noise, and blocks at its edge have only some.
  const auto blank = [&](int y, int x, int c) {
    if (y < 1 || x < 1 || y >= image.height || x >= image.width) return false;
    const float value = image.at(y, x, c);
    return image.at(y - 1, x, c) == value && image.at(y, x - 1, c) == value &&
           image.at(y - 1, x - 1, c) == value;
  };
  std::vector<float> details;
  for (int y = 1; y < image.height; y += 2) {
    for (int x = 1; x < image.width; x += 2) {
      for (int c = 0; c < image.channels; ++c) {
        if (blank(y, x, c) || blank(y - 2, x, c) || blank(y + 2, x, c) || blank(y, x - 2, c) ||
            blank(y, x + 2, c))
          continue;
        const float detail = image.at(y, x, c) - image.at(y - 1, x, c) - image.at(y, x - 1, c) +
                             image.at(y - 1, x - 1, c);
        if (std::isfinite(detail)) details.push_back(std::abs(detail) / 2);
      }
    }
  }
  // What is left of a drawing with no noise is its few corners.
  constexpr std::size_t kValuesForEachDetail = 100;
  if (details.size() <= image.pixels.size() / kValuesForEachDetail) return 0;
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
