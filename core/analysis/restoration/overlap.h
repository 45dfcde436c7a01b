#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/analysis/restoration/restoration.h"

// What denoising and filling in share: the grid of patches, and putting them together again.

namespace patchscope {

struct Corner {
  int y = 0;
  int x = 0;
};

/// Patches that cover every pixel. Throws InputError if the image is smaller than one.
std::vector<Corner> covering_grid(const Image& image, const PatchShape& patch, int stride);

/// Restores one tile of patches, the `index`-th, and returns them raw, (count, D).
using TileRestorer = std::function<Matrix(std::span<const Corner> corners, int index)>;

/// Restores the tiles in parallel and averages the patches where they overlap, in a fixed order.
/// Pixels that no patch covers are NaN.
Image restore_and_average(const Image& like, const PatchShape& patch,
                          std::span<const Corner> corners, const TileRestorer& restore,
                          const Progress& progress);

/// Calls `restore` with images that have the model's channels, and returns one that has `image`'s.
Image in_model_channels(const Image& image, int channels,
                        const std::function<Image(const Image&, const Progress&)>& restore,
                        const Progress& progress);

}  // namespace patchscope
