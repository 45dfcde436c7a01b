#pragma once

#include <string>

#include "core/run/run.h"

namespace patchscope::test {

inline constexpr int kPlantedFilters = 24;

/// A run of kind "bilinear" or "mcrbm" on 8 × 8 pixels, with no whitening. Its filters are Gabor
/// functions; filter i has orientation (7 i mod 24 + ½) · 7.5°, and norm 1 + i / 24. Group i holds
/// filter i, and with less weight the two that are nearest in orientation.
Run planted_run(const std::string& kind);

}  // namespace patchscope::test
