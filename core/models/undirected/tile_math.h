#pragma once

#include <span>

#include "core/numeric/tile.h"

// Small vectorised operations, most of them on the particles of a tile.

namespace patchscope {

/// out = a · a_factor + b · b_factor, with a factor for each particle. `out` may be `a` or `b`.
void combine_lanes(const Tile& a, const Lanes& a_factor, const Tile& b, const Lanes& b_factor,
                   Tile& out);

/// totalsᵢ += scale · Σ over the lanes of coordinate i.
void add_lane_sums(const Tile& tile, float scale, std::span<float> totals);

using LaneOrder = std::array<int, kLanes>;
/// Lane i takes what lane order[i] held, in each run of kLanes values.
void reorder_lanes(const LaneOrder& order, std::span<float> values);

/// Takes out of the tile its part along `axes`, which are orthonormal rows and may be none, and
/// writes that part's coordinates.
void remove_axes(const Matrix& axes, Tile& tile, Tile& coordinates);

/// Puts one patch into a lane.
void set_lane(Tile& tile, int lane, std::span<const float> patch);

/// Raises the values that lie below `floor` to it.
void clip_below(std::span<float> values, float floor);

/// Shortens the rows that are longer than `limit` to it.
void limit_lengths(Matrix& rows, float limit);

/// log Σ exp(values).
double log_sum_exp(std::span<const double> values);

}  // namespace patchscope
