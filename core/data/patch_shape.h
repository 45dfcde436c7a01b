#pragma once

namespace patchscope {

/// A patch's D values lie in row-major order, channels last.
struct PatchShape {
  int height = 0;
  int width = 0;
  int channels = 1;  ///< 1, or 3 for RGB.

  int size() const { return height * width * channels; }
  /// A grey or colour square of `size` values if there is one, and otherwise a single row.
  static PatchShape holding(int size);
  bool operator==(const PatchShape&) const = default;
};

}  // namespace patchscope
