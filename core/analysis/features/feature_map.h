#pragma once

#include <memory>
#include <string>

#include "core/analysis/features/rbm_stack.h"
#include "core/data/preprocess.h"
#include "core/models/model.h"

namespace patchscope {

/// How the codes of an image's patches become its features. They lie in the order (row of the
/// grid, column, code).
struct FeatureOptions {
  bool posterior_mean = false;   ///< In place of the posterior's mode.
  int stride = 0;                ///< Between patches. 0 is half a patch.
  int pool = 0;                  ///< Above 0, the grid is pooled to this many cells a side.
  std::string pooling = "mean";  ///< "mean", "max", or "magnitude" for the mean absolute value.
  bool per_patch = false;        ///< Each patch has a row of its own, and nothing is pooled.

  Settings attributes() const;
  /// Throws InputError.
  static FeatureOptions from_attributes(const Settings& attributes);
  /// For people: "mode, stride 4, mean over 2 × 2 cells".
  std::string text() const;
};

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
