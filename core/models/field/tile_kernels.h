#pragma once

#include "core/models/field/parameters.h"
#include "core/numeric/tile.h"

// The vector code of a field. A tile holds kLanes positions of the filters' window.

namespace patchscope::field {

/// The copies below work in whole vectors, and may touch this many floats past a plane's or a
/// tile's end.
inline constexpr int kSlack = 16;

/// Neighbouring positions in one row of an image, and the lanes that they take.
struct Segment {
  int pixel = 0;
  int lane = 0;
  int count = 0;
};

/// Where one weight of a filter lies: in the filter, and in the image from the window's corner.
struct Tap {
  int row = 0;
  int offset = 0;
};

/// Copies the windows to a tile with a spare row. `taps` are in the order of their rows.
void gather_windows(const float* image, std::span<const Tap> taps,
                    std::span<const Segment> segments, Tile& windows);
/// The transpose of that: adds the windows into the image. `taps` may be in any order.
void scatter_windows(const Tile& windows, std::span<const Tap> taps,
                     std::span<const Segment> segments, float* image);

/// Replaces the mean filters' responses u by −∂E/∂u, and writes the units' probabilities.
void activate_mean_units(const Parameters& parameters, Tile& responses, Tile& probabilities);

}  // namespace patchscope::field
