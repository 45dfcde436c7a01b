#pragma once

#include <memory>

#include "core/analysis/features/feature_options.h"
#include "core/analysis/features/rbm_stack.h"
#include "core/data/preprocess.h"
#include "core/models/model.h"

namespace patchscope {

/// All that turns images into features. It never changes, so any thread may use it.
struct FeatureMap {
  ModelPtr model;
  std::shared_ptr<const Preprocess> preprocess;
  Settings settings;  ///< The `data.*` keys that say how files are read.
  FeatureOptions options;
  std::shared_ptr<const RbmStack> stack;  ///< May be null.
  int depth = 0;                          ///< How many of its layers are used.
};

}  // namespace patchscope
