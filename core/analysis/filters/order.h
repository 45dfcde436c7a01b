#pragma once

#include <span>
#include <vector>

#include "core/analysis/filters/gabor.h"

// Orders in which to show filters. Each lists every index once, and ties keep their own order.

namespace patchscope {

std::vector<int> descending_order(std::span<const float> values);

/// By one field of the fits, rising, with the poor fits last.
std::vector<int> fit_order(std::span<const GaborFit> fits, float Gabor::*field);

}  // namespace patchscope
