#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/data/image.h"

// The parts of an image that are held out.

namespace patchscope {

struct Region {
  int top = 0;
  int left = 0;
  int height = 0;
  int width = 0;

  bool fits(const PatchShape& patch) const {
    return height >= patch.height && width >= patch.width;
  }
};

/// A held-out cell is this many patches a side. A smaller one has few places for a patch, and
/// larger ones are too few to give a standard error.
inline constexpr int kPatchesPerCellSide = 2;

/// A number that depends on an image's picture, and not on its units or its file's name.
std::uint32_t fingerprint(const Image& image);

bool is_flat(std::span<const float> patch, int channels);

/// Cells of a grid, drawn at random from all over an image.
class HeldOutCells {
 public:
  /// Takes `share` of the cells that hold a finite patch that is not flat. Nothing if those are
  /// too few.
  static std::optional<HeldOutCells> choose(const Image& image, const Region& region,
                                            const PatchShape& patch, double share,
                                            std::uint64_t seed);

  const std::vector<Region>& regions() const { return regions_; }
  /// Whether the patch whose top left pixel is (y, x) shares a pixel with any of them.
  bool touch(int y, int x) const;

 private:
  Region cell(int index) const;

  PatchShape patch_;
  Region first_;  // The grid's top left cell.
  int rows_ = 0;
  int columns_ = 0;
  std::vector<bool> held_;
  std::vector<Region> regions_;
};

/// Takes a strip with a usable patch off one side of `region`, unless the rest would be too small
/// for a patch. It serves images that are too small for cells, and runs that predate them.
std::optional<Region> cut_usable_strip(const Image& image, Region& region, const PatchShape& patch,
                                       double share);

}  // namespace patchscope
