#include "core/data/texture_settings.h"

#include <algorithm>
#include <cmath>

namespace patchscope {
namespace {

/// A picture is fine enough once pixels kNearLag apart differ this much, in mean square, relative
/// to pixels a filter's width apart.
constexpr double kFineEnough = 0.55;
constexpr int kNearLag = 2;
constexpr int kLeastFarLag = 8;
constexpr int kMostFarLag = 16;
/// A shorter side would hold too few crops.
constexpr int kLeastTextureSide = 160;
constexpr int kMostShrinking = 64;
/// In shares of full scale. JPEG leaves a little colour in a grey picture.
constexpr double kLeastChroma = 0.01;
constexpr int kMeasuredPixelsASide = 200;

/// The mean square difference between pixels `lag` apart, across and down.
double variogram(const Image& grey, int lag) {
  const int stride = 1 + std::min(grey.height, grey.width) / kMeasuredPixelsASide;
  double sum = 0;
  int count = 0;
  for (int y = 0; y + lag < grey.height; y += stride) {
    for (int x = 0; x + lag < grey.width; x += stride) {
      const double across = grey.at(y, x + lag) - grey.at(y, x);
      const double down = grey.at(y + lag, x) - grey.at(y, x);
      if (!std::isfinite(across + down)) continue;
      sum += across * across + down * down;
      ++count;
    }
  }
  return sum / std::max(count, 1);
}

bool is_fine_enough(const Image& grey) {
  // Several lags, since one of them may be the period of a regular texture.
  double far = 0;
  for (int lag = kLeastFarLag; lag <= kMostFarLag; ++lag) far += variogram(grey, lag);
  return variogram(grey, kNearLag) >= kFineEnough * far / (kMostFarLag - kLeastFarLag + 1);
}

/// Many grey pictures are stored with three channels.
bool has_colour(const Image& picture) {
  double chroma = 0;
  for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
    const float difference = picture.pixels[i] - picture.pixels[i - i % picture.channels];
    if (std::isfinite(difference)) chroma += std::abs(difference);
  }
  return chroma > kLeastChroma * static_cast<double>(picture.pixels.size());
}

}  // namespace

Settings texture_settings(const Image& picture) {
  const Image grey = with_channels(picture, 1);
  const int most =
      std::clamp(std::min(grey.height, grey.width) / kLeastTextureSide, 1, kMostShrinking);
  int factor = 1;
  while (factor < most && !is_fine_enough(downscaled(grey, factor))) ++factor;
  return Settings().set("data.colour", has_colour(picture)).set("data.downscale", factor);
}

}  // namespace patchscope
