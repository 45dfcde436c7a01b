#include "core/data/regions.h"

#include <algorithm>
#include <cmath>

#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// With fewer, one held-out cell would leave too little of the image to train on.
constexpr int kFewestCells = 8;

/// Whether any of the patches that tile the region is finite and not flat.
bool has_usable_patch(const Image& image, const Region& region, const PatchShape& shape) {
  std::vector<float> patch(shape.size());
  for (int y = 0; y + shape.height <= region.height; y += shape.height) {
    for (int x = 0; x + shape.width <= region.width; x += shape.width) {
      image.copy_patch(region.top + y, region.left + x, shape, patch);
      if (all_finite(patch) && !is_flat(patch, shape.channels)) return true;
    }
  }
  return false;
}

/// Takes a strip off one side of `region`, unless the rest would be too small for a patch.
std::optional<Region> cut_strip(Region& region, const PatchShape& patch, double share,
                                std::uint32_t choice) {
  const bool upright_fits = region.width >= 2 * patch.width;
  const bool level_fits = region.height >= 2 * patch.height;
  if (!upright_fits && !level_fits) return std::nullopt;
  const bool level = level_fits && (!upright_fits || (choice & 1) != 0);
  const auto start = level ? &Region::top : &Region::left;
  const auto extent = level ? &Region::height : &Region::width;

  Region strip = region;
  strip.*extent = std::max<int>(level ? patch.height : patch.width, share * (region.*extent));
  region.*extent -= strip.*extent;
  if ((choice & 2) != 0) {
    region.*start += strip.*extent;
  } else {
    strip.*start += region.*extent;
  }
  return strip;
}

}  // namespace

std::uint32_t fingerprint(const Image& image) {
  // FNV-1a over comparisons between scattered pixels, which a change of units leaves alone.
  constexpr int kComparisons = 256;
  constexpr std::size_t kStride = 2654435761;
  const std::vector<float>& pixels = image.pixels;
  std::uint32_t hash = 2166136261;
  for (std::size_t i = 0; i < kComparisons; ++i) {
    const bool rises =
        pixels[i * kStride % pixels.size()] < pixels[(i + 1) * kStride % pixels.size()];
    hash = (hash ^ (rises ? 1 : 0)) * 16777619;
  }
  return hash;
}

bool is_flat(std::span<const float> patch, int channels) {
  return std::equal(patch.begin() + channels, patch.end(), patch.begin()) &&
         std::ssize(patch) > channels;
}

std::optional<HeldOutCells> HeldOutCells::choose(const Image& image, const Region& region,
                                                 const PatchShape& patch, double share,
                                                 std::uint64_t seed) {
  Random random(seed, "held-out cells", fingerprint(image));
  const int height = kPatchesPerCellSide * patch.height;
  const int width = kPatchesPerCellSide * patch.width;
  HeldOutCells cells;
  cells.patch_ = patch;
  cells.rows_ = region.height / height;
  cells.columns_ = region.width / width;
  cells.first_ = {region.top + random.below(region.height % height + 1),
                  region.left + random.below(region.width % width + 1), height, width};
  std::vector<int> usable;
  for (int index = 0; index < cells.rows_ * cells.columns_; ++index) {
    if (has_usable_patch(image, cells.cell(index), patch)) usable.push_back(index);
  }
  const std::int64_t count = std::ssize(usable);
  if (count < kFewestCells) return std::nullopt;

  // One cell from each run of neighbours, so that no part of the image is left out by chance.
  cells.held_.resize(cells.rows_ * cells.columns_);
  const std::int64_t held = std::max(1L, std::lround(share * count));
  for (std::int64_t i = 0; i < held; ++i) {
    const int first = i * count / held;
    const int index = usable[first + random.below((i + 1) * count / held - first)];
    cells.held_[index] = true;
    cells.regions_.push_back(cells.cell(index));
  }
  return cells;
}

Region HeldOutCells::cell(int index) const {
  return {first_.top + index / columns_ * first_.height,
          first_.left + index % columns_ * first_.width, first_.height, first_.width};
}

bool HeldOutCells::touch(int y, int x) const {
  // A patch is smaller than a cell, so it lies in those that hold its corners.
  for (const int down : {y - first_.top, y - first_.top + patch_.height - 1}) {
    for (const int across : {x - first_.left, x - first_.left + patch_.width - 1}) {
      const int row = down / first_.height;
      const int column = across / first_.width;
      const bool in_grid = down >= 0 && across >= 0 && row < rows_ && column < columns_;
      if (in_grid && held_[row * columns_ + column]) return true;
    }
  }
  return false;
}

std::optional<Region> cut_usable_strip(const Image& image, Region& region, const PatchShape& patch,
                                       double share) {
  const std::uint32_t first = fingerprint(image) >> 16;
  // Each side is tried in turn, since one may be a blank border or a clipped sky.
  for (std::uint32_t side = first; side < first + 4; ++side) {
    Region rest = region;
    const std::optional<Region> strip = cut_strip(rest, patch, share, side);
    if (strip && has_usable_patch(image, *strip, patch)) {
      region = rest;
      return strip;
    }
  }
  return std::nullopt;
}

}  // namespace patchscope
