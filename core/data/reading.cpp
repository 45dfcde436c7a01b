#include "core/data/reading.h"

#include <fmt/format.h>

#include <cmath>

#include "core/base/error.h"

namespace patchscope {
namespace {

/// From all of a file's images, since one dark item would mislead.
double likely_scale_of_file(const std::filesystem::path& path, const ReadOptions& options) {
  const ImageFile file = open_image_file(path, options);
  PixelCounts counts;
  for (int index = 0; index < file.count; ++index) counts.add(file.image(index));
  return likely_full_scale(counts.peak());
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
  return {options.layout, options.variable, preprocess.shape, preprocess.as_is};
}

double untyped_scale(const DataOptions& options, const Preprocess& preprocess) {
  if (options.full_scale > 0) return options.full_scale;
  return preprocess.scale_from_type ? 0 : preprocess.pixel_scale;
}

Image conform(Image image, const DataOptions& options, const Preprocess& preprocess) {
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
  return in_shares(std::move(image), untyped_scale(options, preprocess));
}

std::vector<std::string> stream_conforming(const Sources& sources, const DataOptions& options,
                                           const Preprocess& preprocess,
                                           const std::function<void(StreamedImage)>& visit,
                                           const Progress& progress) {
  const ReadOptions reading = read_options(options, preprocess);
  double file_scale = 0;
  std::int64_t gaps = 0;
  const auto treat = [&](StreamedImage item) {
    if (item.index == 0) file_scale = untyped_scale(options, preprocess);
    if (item.image.full_scale == 0) {
      if (file_scale == 0) file_scale = likely_scale_of_file(item.file, reading);
      item.image.full_scale = file_scale;
    }
    PixelCounts counts;
    counts.add(item.image);
    refuse_signed_log(preprocess, counts, item.file);
    gaps += counts.nan + counts.infinite;
    if (counts.nan + counts.infinite > 0) fill_gaps_with_mean(item.image);
    item.image = conform(std::move(item.image), options, preprocess);
    visit(std::move(item));
  };
  std::vector<std::string> notes = skipped_files(stream_images(sources, reading, treat, progress));
  if (gaps > 0) {
    notes.push_back(fmt::format("NaN or infinite values were given their image's mean: {}.", gaps));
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
