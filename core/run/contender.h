#pragma once

#include "core/analysis/comparison.h"
#include "core/run/run.h"

namespace patchscope {

/// The run as a comparison sees it, with an evaluation on its own held-out patches.
Contender contender_of(const Run& run, Evaluation evaluation);

}  // namespace patchscope
