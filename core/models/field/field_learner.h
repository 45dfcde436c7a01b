#pragma once

#include "core/models/family.h"

namespace patchscope::field {

/// Stochastic maximum likelihood. Each chain starts anew after about as many steps as a sample
/// takes, so the model learns to turn Gaussian noise into the texture, and not merely to keep it.
std::unique_ptr<Learner> start_learner(const LearnerStart& start);

}  // namespace patchscope::field
