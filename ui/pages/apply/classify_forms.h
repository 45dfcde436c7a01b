#pragma once

#include "core/analysis/classifiers/classification.h"

// The controls of the Classify tab, and what their values mean to the core.

namespace patchscope {

std::vector<Setting> feature_controls();
FeatureOptions chosen_features(const Settings& values);

std::vector<Setting> stack_controls();
/// Throws InputError.
StackTraining chosen_stack(const Settings& values);

std::vector<Setting> classifier_controls();
/// With no paths yet.
ClassificationTask chosen_task(const Settings& values);

}  // namespace patchscope
