#pragma once

#include "core/models/family.h"
#include "core/models/mixture/mixture_model.h"

namespace patchscope {

/// Expectation maximisation, one pass over the data a step. The mean is the data's, and so is the
/// covariance of a `gaussian` or a `gsm`. Throws InputError if the data does not vary.
std::unique_ptr<Learner> start_mixture_learner(const MixtureVariant& variant,
                                               const LearnerStart& start);

}  // namespace patchscope
