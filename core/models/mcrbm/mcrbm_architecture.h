#pragma once

#include "core/models/family.h"
#include "core/models/mcrbm/mcrbm_model.h"

namespace patchscope {

/// Whether the settings give ‖v‖ a density of its own. The paper's learner keeps the paper's
/// energy.
bool learns_contrast(const Settings& settings);

/// The undirected learner, with an RBM's initial values, rates and constraints. A model to start
/// from keeps its own sizes and its own pattern of zeros in P. Throws InputError.
std::unique_ptr<Learner> start_mcrbm_learner(const RbmVariant& variant, const LearnerStart& start);

}  // namespace patchscope
