#pragma once

#include "core/models/family.h"

namespace patchscope::bilinear_mixture {

/// Online EM on random batches. It keeps nothing for each patch, so the model is all of its state.
std::unique_ptr<Learner> start_learner(const LearnerStart& start);

}  // namespace patchscope::bilinear_mixture
