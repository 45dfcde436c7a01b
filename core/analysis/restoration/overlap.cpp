#include "core/analysis/restoration/overlap.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/error.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

std::vector<int> starts_along(int length, int patch, int stride, bool shifted) {
  std::vector<int> starts{0};
  for (int start = shifted ? stride / 2 : 0; start < length - patch; start += stride) {
    if (start > 0) starts.push_back(start);
  }
  if (length > patch) starts.push_back(length - patch);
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

void require_patch_fits(const Image& image, const PatchShape& patch) {
  if (image.height < patch.height || image.width < patch.width) {
    throw InputError(
        fmt::format("The image has {} × {} pixels, too few for the model's patch of {} × {}.",
                    image.width, image.height, patch.width, patch.height));
  }
}

std::vector<Corner> covering_grid(const Image& image, const PatchShape& patch, int stride,
                                  GridShift shift) {
  require_patch_fits(image, patch);
  stride =
      std::clamp(stride > 0 ? stride : patch.width / 4, 1, std::min(patch.height, patch.width));
  std::vector<Corner> corners;
  for (const int y : starts_along(image.height, patch.height, stride, shift.down)) {
    for (const int x : starts_along(image.width, patch.width, stride, shift.right))
      corners.push_back({y, x});
  }
  return corners;
}

Image restore_and_average(const Image& like, const PatchShape& patch,
                          std::span<const Corner> corners, const PatchRestorer& restore,
                          const Progress& progress, int batch_size) {
  Image sums(like.height, like.width, like.channels);
  std::vector<float> totals(sums.pixels.size());
  const std::vector<float> window = taper(patch);
  const int run = patch.width * patch.channels;
  const auto add_patch = [&](const Corner& corner, const float* values, const float* weights) {
    for (int y = 0; y < patch.height; ++y) {
      const std::size_t first = sums.offset(corner.y + y, corner.x);
      for (int i = 0; i < run; ++i) {
        sums.pixels[first + i] += weights[y * run + i] * values[y * run + i];
        totals[first + i] += weights[y * run + i];
      }
    }
  };

  const int batches = (corners.size() + batch_size - 1) / batch_size;
  const int wave = 8 * thread_count();
  for (int first = 0; first < batches; first += wave) {
    std::vector<RestoredPatches> restored(std::min(wave, batches - first));
    parallel_for(restored.size(), [&](int i, int /*worker*/) {
      progress.report(1.0 * (first + i) / batches);
      const auto rest = corners.subspan(static_cast<std::size_t>(first + i) * batch_size);
      restored[i] = restore(rest.first(std::min<std::size_t>(batch_size, rest.size())), first + i);
      Matrix& weights = restored[i].weights;
      if (weights.empty()) weights = Matrix(restored[i].values.rows(), patch.size(), 1);
      scale_columns(weights, window);
    });
    const Corner* corner = &corners[static_cast<std::size_t>(first) * batch_size];
    for (const auto& [values, weights] : restored) {
      for (int r = 0; r < values.rows(); ++r) {
        add_patch(*corner++, values.row(r).data(), weights.row(r).data());
      }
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
