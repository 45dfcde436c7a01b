#pragma once

#include "core/models/bilinear/learners/learner_state.h"

namespace patchscope::bilinear {

/// Stochastic EM on mini-batches, with persistent particles in the adapted coordinates.
std::unique_ptr<Learner> make_fast_learner(const LearnerStart& start, LearnerState state);

/// The paper's EM: Langevin steps on every particle, then L-BFGS.
std::unique_ptr<Learner> make_paper_learner(const LearnerStart& start, LearnerState state);

}  // namespace patchscope::bilinear
