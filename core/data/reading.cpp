#include "core/data/reading.h"

#include <fmt/format.h>

#include <cmath>

#include "core/base/error.h"
#include "core/data/duplicates.h"

namespace patchscope {
namespace {

/// From all of a file's images, since one dark item would mislead.
PixelCounts pixels_of_file(const StreamedImage& first, const Progress& progress) {
  PixelCounts counts;
  counts.add(first.image);
  for (int index = 1; index < first.from->count; ++index) {
    counts.add(first.from->image(index));
    progress.check();
  }
  return counts;
}

void fill_gaps_with_mean(Image& image) {
  double sum = 0;
  double count = 0;
  for (const float value : image.pixels) {
    if (!std::isfinite(value)) continue;
    sum += value;
    ++count;
  }
  for (float& value : image.pixels) {
    if (!std::isfinite(value)) value = sum / std::max(count, 1.0);
  }
}

}  // namespace

ReadOptions read_options(const DataOptions& options, const Preprocess& preprocess) {
  return {.layout = options.layout,
          .item_order = options.item_order,
          .item_width = options.item_width,
          .variable = options.variable,
          .patch = preprocess.shape,
          .vectors = preprocess.as_is,
          .hide_transparent = true,
          .to_srgb = preprocess.srgb_to_linear};
}

ReadOptions as_version_1(ReadOptions options) {
  options.as_version_1 = true;
  options.hide_transparent = options.to_srgb = false;
  return options;
}

Image conform(Image image, double white, const DataOptions& options, const Preprocess& preprocess) {
  const PatchShape& patch = preprocess.shape;
  if (preprocess.as_is) {
    if (std::ssize(image.pixels) != patch.size()) {
      throw InputError(fmt::format(
          "This run file holds only a model, which takes (N, {}) vectors, but the items have {} "
          "values.",
          patch.size(), image.pixels.size()));
    }
    Image vector(patch.height, patch.width, patch.channels);
    vector.pixels = std::move(image.pixels);
    return vector;
  }
  image = downscaled(with_channels(std::move(image), patch.channels), options.downscale);
  return in_shares(std::move(image), white);
}

std::vector<std::string> stream_conforming(const Sources& sources, const DataOptions& options,
                                           const Preprocess& preprocess,
                                           const std::function<void(StreamedImage)>& visit,
                                           const Progress& progress, bool with_keys) {
  const FullScale scale(preprocess, options.full_scale);
  PixelCounts whole_file;
  std::int64_t gaps = 0;
  const auto treat = [&](StreamedImage item) {
    const double typed = item.image.full_scale;
    if (item.index == 0 && scale.needs_pixels(typed)) {
      whole_file = pixels_of_file(item, progress);
      scale.check(typed, whole_file, item.file);
    }
    if (with_keys) item.content = content_key(item.image);
    PixelCounts counts;
    counts.add(item.image);
    refuse_signed_log(preprocess, counts, item.file);
    const std::int64_t missing = counts.nan + counts.infinite + counts.transparent;
    gaps += missing;
    if (missing > 0) fill_gaps_with_mean(item.image);
    item.image =
        conform(std::move(item.image), scale.white(typed, whole_file), options, preprocess);
    visit(std::move(item));
  };
  std::vector<std::string> notes =
      file_notes(stream_images(sources, read_options(options, preprocess), treat, progress));
  if (gaps > 0) {
    notes.push_back(fmt::format(
        "NaN, infinite or transparent values were given their image's mean: {}.", gaps));
  }
  return notes;
}

void refuse_signed_log(const Preprocess& preprocess, const PixelCounts& counts,
                       const std::filesystem::path& file) {
  if (!preprocess.log || counts.low >= 0) return;
  throw InputError(fmt::format(
      "{} holds negative values, down to {:.4g}, which have no log. Signed data, such as whitened "
      "images, need data.log=false.",
      file.string(), counts.low));
}

}  // namespace patchscope
