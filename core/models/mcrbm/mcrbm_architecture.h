#pragma once

#include "core/models/family.h"
#include "core/models/undirected/architecture.h"

namespace patchscope {

/// The start, the rates and the constraints of `mcrbm`, `crbm` or `grbm`. A model to start from
/// brings its own sizes and its own pattern of zeros in P. Throws InputError.
std::unique_ptr<const Architecture> mcrbm_architecture(const std::string& kind,
                                                       const LearnerStart& start);

}  // namespace patchscope
