#pragma once

#include "core/numeric/tile.h"

// Vectorised operations on tiles. Pointers are to the lanes of `coordinates` coordinates.

namespace patchscope {

/// sum += weight · Σᵢ aᵢ bᵢ, in each lane.
void add_lane_dots(const float* a, const float* b, int coordinates, float weight, Lanes& sum);

/// Each particle of `a` dotted with the same particle of `b`.
inline Lanes lane_dots(const Tile& a, const Tile& b) {
  Lanes dots;
  add_lane_dots(a.data(), b.data(), a.rows(), 1, dots);
  return dots;
}

/// out = a + factor · b, or just a in a lane whose factor is 0, whatever b holds there.
void add_lane_multiples(const float* a, const Lanes& factor, const float* b, int coordinates,
                        float* out);

/// Multiplies each lane by its factor.
void scale_lanes(float* values, int coordinates, const Lanes& factor);

/// out = a ⊙ b, for tiles of one size.
void multiply_elements(const Tile& a, const Tile& b, Tile& out);

}  // namespace patchscope
