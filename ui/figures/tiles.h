#pragma once

#include <QImage>
#include <span>

#include "core/models/description.h"

namespace patchscope {

struct Run;

/// Small pictures of one shape.
struct Tiles {
  Matrix pixels;  ///< (count, height · width · channels): row-major, channels last.
  int height = 0;
  int width = 0;
  int channels = 1;  ///< 1 or 3.

  int count() const { return pixels.rows(); }
  QSize size() const { return {width, height}; }
  /// The largest magnitude in one tile.
  float peak(int index) const;
  Tiles select(std::span<const int> indices) const;
  /// Adds tiles of the same shape at the end. An empty Tiles takes their shape.
  void append(const Tiles& more);
};

/// A bank's vectors in pixels, seen in `role`: pass bank.role for the usual view.
Tiles bank_tiles(const Run& run, const FilterBank& bank, BankRole role);
/// Whitened patches or samples, (N, L), as patch_pictures() shows them.
Tiles patch_tiles(const Run& run, const Matrix& whitened);
/// De-whitened only: for residuals and contributions.
Tiles direction_tiles(const Run& run, const Matrix& whitened);

/// Zero is mid-grey, −limit black and +limit white. A limit of 0 stands for the tile's own peak.
QImage tile_image(const Tiles& tiles, int index, float limit = 0);

}  // namespace patchscope
