#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/analysis/restoration/restoration.h"
#include "core/numeric/tile.h"

// What denoising and filling in share: the grid of patches, and putting them together again.

namespace patchscope {

struct Corner {
  int y = 0;
  int x = 0;
};

/// Throws InputError if the image is smaller than the patch.
void require_patch_fits(const Image& image, const PatchShape& patch);

/// Moves a grid by half its stride.
struct GridShift {
  bool down = false;
  bool right = false;
};

/// Patches that cover every pixel: a grid, and those at the borders. Throws InputError if the image
/// is smaller than one.
std::vector<Corner> covering_grid(const Image& image, const PatchShape& patch, int stride,
                                  GridShift shift = {});

struct RestoredPatches {
  RestoredPatches(Matrix values = {}, Matrix weights = {})
      : values(std::move(values)), weights(std::move(weights)) {}

  Matrix values;   ///< (count, D), raw.
  Matrix weights;  ///< Empty, or how far to trust each value where patches overlap.
};

/// Restores one batch of patches, the `index`-th.
using PatchRestorer = std::function<RestoredPatches(std::span<const Corner> corners, int index)>;

/// Restores the batches in parallel and averages the patches where they overlap, in a fixed order.
/// Pixels that no patch covers are NaN.
Image restore_and_average(const Image& like, const PatchShape& patch,
                          std::span<const Corner> corners, const PatchRestorer& restore,
                          const Progress& progress, int batch_size = kLanes);

/// Calls `restore` with images that have the model's channels, and returns one that has `image`'s.
Image in_model_channels(const Image& image, int channels,
                        const std::function<Image(const Image&, const Progress&)>& restore,
                        const Progress& progress);

}  // namespace patchscope
