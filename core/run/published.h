#pragma once

#include "core/run/run.h"

namespace patchscope {

/// Published likelihoods as lines for the run's likelihood curve, and so in its whitened space.
/// None unless the run is tested on a public benchmark, by that benchmark's protocol.
std::vector<Baseline> published_lines(const Run& run);

}  // namespace patchscope
