#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/restoration/hole_sampling.h"
#include "core/analysis/restoration/holed_patches.h"
#include "core/analysis/restoration/overlap.h"
#include "core/base/error.h"

namespace patchscope {
namespace {

int count_missing(std::span<const float> values) {
  return std::ranges::count_if(values, [](float value) { return std::isnan(value); });
}

/// The patches that can be filled next. It drops those with nothing missing from `waiting`.
std::vector<Corner> rim_of_holes(const Image& image, const PatchShape& patch,
                                 std::vector<Corner>& waiting) {
  std::vector<float> values(patch.size());
  const auto missing = [&](const Corner& corner) {
    image.copy_patch(corner.y, corner.x, patch, values);
    return count_missing(values);
  };
  std::erase_if(waiting, [&](const Corner& corner) { return missing(corner) == 0; });
  int fewest = patch.size();
  for (const Corner& corner : waiting) fewest = std::min(fewest, missing(corner));
  // Where pixels are missing all over, no patch has few, and the limit rises to suit.
  const int most =
      std::min(patch.size() - 1, std::max(patch.size() * 2 / 5, fewest + patch.size() / 4));
  std::vector<Corner> rim;
  std::ranges::copy_if(waiting, std::back_inserter(rim),
                       [&](const Corner& corner) { return missing(corner) <= most; });
  return rim;
}

Image fill_missing(Image image, const HoleFiller& filler, const PatchShape& patch,
                   const Restoring& options, const Progress& progress) {
  // Patches must overlap for a hole's rim to move inward.
  std::vector<Corner> waiting =
      covering_grid(image, patch, std::min(options.stride, patch.width / 2));
  double at_first = 0;
  for (int round = 0; count_missing(image.pixels) > 0; ++round) {
    const std::vector<Corner> rim = rim_of_holes(image, patch, waiting);
    if (round == 0) at_first = waiting.size();
    const auto restore = [&](std::span<const Corner> corners, int index) {
      Matrix raw(corners.size(), patch.size());
      for (int r = 0; r < raw.rows(); ++r)
        image.copy_patch(corners[r].y, corners[r].x, patch, raw.row(r));
      Random random(options.seed, "fill in", round, index);
      return filler.fill(std::move(raw), options.effort, random);
    };
    const double done = 1 - waiting.size() / at_first;
    const Image estimates = restore_and_average(image, patch, rim, restore,
                                                progress.part(done, done + rim.size() / at_first));
    int filled = 0;
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
      if (!std::isnan(image.pixels[i]) || !std::isfinite(estimates.pixels[i])) continue;
      image.pixels[i] = estimates.pixels[i];
      ++filled;
    }
    if (filled == 0) throw InputError("Too little of the image is left to fill the rest from.");
  }
  return image;
}

}  // namespace

Image painted_out(Image image, const Image& mask, float value) {
  if (mask.height != image.height || mask.width != image.width) {
    throw InputError(fmt::format("The mask has {} × {} pixels, and the image {} × {}.", mask.width,
                                 mask.height, image.width, image.height));
  }
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    if (mask.pixels[i / image.channels] > 0.5F) image.pixels[i] = value;
  }
  return image;
}

Image fill_in(const Image& damaged, const Image& mask, const Model& model,
              const Preprocess& preprocess, const Restoring& options, const Progress& progress) {
  Image holed = painted_out(damaged, mask, NAN);
  std::ranges::replace_if(
      holed.pixels, [](float value) { return std::isinf(value); }, NAN);
  if (count_missing(holed.pixels) == std::ssize(holed.pixels)) {
    throw InputError(
        "The mask covers the whole image, which leaves nothing to fill it from. A mask is white "
        "where pixels are missing.");
  }
  if (model.offers<ImageModel>()) {
    return sample_holes(holed, model.as<ImageModel>(), preprocess, options, progress);
  }
  const HoleFiller filler(model, preprocess);
  const auto restore = [&](const Image& image, const Progress& part) {
    return fill_missing(image, filler, preprocess.shape, options, part);
  };
  return in_model_channels(holed, preprocess.shape.channels, restore, progress);
}

}  // namespace patchscope
