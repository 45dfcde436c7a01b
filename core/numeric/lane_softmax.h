#pragma once

#include "core/numeric/tile.h"

namespace patchscope {

/// In each lane, replaces the values vᵢ by probabilities in proportion to exp(slopeᵢ vᵢ + offsetᵢ).
/// Returns the log of what they were divided by.
Lanes softmax_lanes(Tile& values, std::span<const float> slopes, std::span<const float> offsets);

/// The same with exp(vᵢ).
Lanes softmax_lanes(Tile& values);

}  // namespace patchscope
