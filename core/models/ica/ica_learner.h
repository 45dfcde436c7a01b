#pragma once

#include "core/models/family.h"
#include "core/models/ica/ica_model.h"

namespace patchscope {

/// Rotates filters whose responses stay uncorrelated and of unit variance. ICA takes symmetric
/// FastICA steps with tanh, over all the patches. The others take Adam's steps on batches.
std::unique_ptr<Learner> start_ica_learner(IcaLayout::Kind kind, const LearnerStart& start);

}  // namespace patchscope
