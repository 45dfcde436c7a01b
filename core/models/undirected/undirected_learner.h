#pragma once

#include "core/models/family.h"
#include "core/models/undirected/architecture.h"

namespace patchscope {

/// Descends ⟨F⟩_data − ⟨F⟩_model, a batch a step, as learning_settings() describes.
std::unique_ptr<Learner> start_undirected_learner(std::unique_ptr<const Architecture> architecture,
                                                  const LearnerStart& start);

}  // namespace patchscope
