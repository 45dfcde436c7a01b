#include "core/data/reading.h"

#include <fmt/format.h>

#include "core/base/error.h"

namespace patchscope {

ReadOptions read_options(const DataOptions& options, const Preprocess& preprocess) {
  // With no patch shape, every row of a matrix is an item, whatever the matrix's proportions.
  return {options.layout, options.variable, preprocess.as_is ? PatchShape{} : preprocess.shape};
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

void refuse_signed_log(const Preprocess& preprocess, const PixelCounts& counts,
                       const std::filesystem::path& file) {
  if (!preprocess.log || counts.low >= 0) return;
  throw InputError(fmt::format(
      "{} holds negative values, down to {:.4g}, which have no log. Signed data, such as whitened "
      "images, need data.log=false.",
      file.string(), counts.low));
}

}  // namespace patchscope
