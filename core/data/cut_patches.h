#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/data/pixel_rows.h"

namespace patchscope {

/// Where a patch came from.
struct PatchOrigin {
  float full_scale = 0;  ///< Of its image.
  int source = 0;        ///< As in StreamedImage.
  int number = 0;        ///< Of its image or whole item, among the distinct ones.
  int cell = -1;         ///< Which part of its image it lies in; −1 for a whole item.
  std::string label;
};

/// Patches as they were cut, in their files' own units.
struct CutPatches {
  using Visit = std::function<void(PatchOrigin origin, std::span<const float> values)>;

  int count() const { return pixels.count(); }
  /// An `index` of count() appends.
  void set(int index, PatchOrigin origin, std::span<const float> values);
  /// Hands over each patch in turn, and frees their memory as it goes.
  void drain(const Visit& visit);

  std::vector<PatchOrigin> origins;
  PixelRows pixels;
};

}  // namespace patchscope
