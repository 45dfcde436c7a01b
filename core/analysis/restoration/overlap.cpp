#include "core/analysis/restoration/overlap.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/error.h"
#include "core/numeric/parallel.h"
#include "core/numeric/tile.h"

namespace patchscope {
namespace {

std::vector<int> starts_along(int length, int patch, int stride) {
  std::vector<int> starts;
  for (int start = 0; start < length - patch; start += stride) starts.push_back(start);
  starts.push_back(length - patch);
  return starts;
}

/// A patch knows its middle best, since that has neighbours on every side.
std::vector<float> taper(const PatchShape& patch) {
  const auto arch = [](int i, int size) {
    return std::sin(std::numbers::pi * (i + 1) / (size + 1));
  };
  std::vector<float> weights;
  for (int y = 0; y < patch.height; ++y) {
    for (int x = 0; x < patch.width; ++x) {
      weights.insert(weights.end(), patch.channels, arch(y, patch.height) * arch(x, patch.width));
    }
  }
  return weights;
}

}  // namespace

std::vector<Corner> covering_grid(const Image& image, const PatchShape& patch, int stride) {
  if (image.height < patch.height || image.width < patch.width) {
    throw InputError(
        fmt::format("The image has {} × {} pixels, too few for the model's patch of {} × {}.",
                    image.width, image.height, patch.width, patch.height));
  }
  stride =
      std::clamp(stride > 0 ? stride : patch.width / 4, 1, std::min(patch.height, patch.width));
  std::vector<Corner> corners;
  for (const int y : starts_along(image.height, patch.height, stride)) {
    for (const int x : starts_along(image.width, patch.width, stride)) corners.push_back({y, x});
  }
  return corners;
}

Image restore_and_average(const Image& like, const PatchShape& patch,
                          std::span<const Corner> corners, const TileRestorer& restore,
                          const Progress& progress) {
  Image sums(like.height, like.width, like.channels);
  std::vector<float> totals(sums.pixels.size());
  const std::vector<float> weights = taper(patch);
  const int run = patch.width * patch.channels;
  const auto add_patch = [&](const Corner& corner, std::span<const float> values) {
    for (int i = 0; i < patch.size(); ++i) {
      const std::size_t pixel = sums.offset(corner.y + i / run, corner.x) + i % run;
      sums.pixels[pixel] += weights[i] * values[i];
      totals[pixel] += weights[i];
    }
  };

  const int tiles = tile_count(corners.size());
  const int wave = 16 * thread_count();
  for (int first = 0; first < tiles; first += wave) {
    std::vector<Matrix> restored(std::min(wave, tiles - first));
    parallel_for(restored.size(), [&](int i, int /*worker*/) {
      progress.report(1.0 * (first + i) / tiles);
      const auto rest = corners.subspan((first + i) * kLanes);
      restored[i] = restore(rest.first(std::min<std::size_t>(kLanes, rest.size())), first + i);
    });
    const Corner* corner = &corners[first * kLanes];
    for (const Matrix& tile : restored) {
      for (int r = 0; r < tile.rows(); ++r) add_patch(*corner++, tile.row(r));
    }
  }
  for (std::size_t i = 0; i < totals.size(); ++i) {
    sums.pixels[i] = totals[i] > 0 ? sums.pixels[i] / totals[i] : NAN;
  }
  return sums;
}

Image in_model_channels(const Image& image, int channels,
                        const std::function<Image(const Image&, const Progress&)>& restore,
                        const Progress& progress) {
  if (image.channels <= channels) {
    return with_channels(restore(with_channels(image, channels), progress), image.channels);
  }
  Image result = image;
  Image plane(image.height, image.width, 1);
  for (int c = 0; c < 3; ++c) {
    for (std::size_t i = 0; i < plane.pixels.size(); ++i) plane.pixels[i] = image.pixels[3 * i + c];
    const Image restored = restore(plane, progress.part(c / 3.0, (c + 1) / 3.0));
    for (std::size_t i = 0; i < plane.pixels.size(); ++i)
      result.pixels[3 * i + c] = restored.pixels[i];
  }
  return result;
}

}  // namespace patchscope
