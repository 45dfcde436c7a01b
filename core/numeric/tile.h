#pragma once

#include <array>
#include <span>

#include "core/numeric/matrix.h"
#include "core/numeric/product.h"

namespace patchscope {

/// Particles move in tiles of this many, which stay in cache for a whole trajectory.
inline constexpr int kLanes = 64;

/// A (coordinates, kLanes) matrix with one particle a column. Sums over a particle's coordinates
/// then run down the vector lanes, and no size needs padding.
using Tile = Matrix;

/// One value for each particle of a tile.
struct alignas(64) Lanes : std::array<float, kLanes> {
  explicit Lanes(float value = 0) : array() { fill(value); }
};

inline Tile make_tile(int coordinates) { return {coordinates, kLanes}; }
inline int tile_count(int items) { return (items + kLanes - 1) / kLanes; }
/// Where a coordinate's lanes begin.
inline float* lanes(Tile& tile, int coordinate = 0) { return tile.data() + coordinate * kLanes; }
inline const float* lanes(const Tile& tile, int coordinate = 0) {
  return tile.data() + coordinate * kLanes;
}

/// Fills the lanes from the rows of `items` that begin at `first`, and returns how many there were.
/// Spare lanes repeat the last row, so that kernels see only valid numbers.
int load_tile(const Matrix& items, int first, Tile& tile);
/// The reverse of load_tile. Spare lanes are dropped.
void store_tile(const Tile& tile, int first, Matrix& items);

/// out = weights · in, where `in` and `out` point at the lanes of weights.cols and weights.rows
/// coordinates. It reads the weights where they lie, with no packing and no allocation.
void multiply_tile(Operand weights, const float* in, float* out);
/// out += weights · in.
void multiply_add_tile(Operand weights, const float* in, float* out);

}  // namespace patchscope
