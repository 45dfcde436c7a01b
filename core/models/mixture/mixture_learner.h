#pragma once

#include "core/models/family.h"

namespace patchscope {

/// Expectation maximisation, one pass over the data a step. The mean is the data's, and so is the
/// covariance of a `gaussian` or a `gsm`. Throws InputError if the data does not vary.
std::unique_ptr<Learner> start_mixture_learner(const std::string& kind, const LearnerStart& start);

}  // namespace patchscope
