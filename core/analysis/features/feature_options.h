#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/settings.h"

namespace patchscope {

/// The `features.*` keys of a run, which say what features it gives unless others are asked for.
std::vector<Setting> feature_settings();
bool is_feature_key(std::string_view key);
/// Whether `features.sigma`, `features.threshold` and `features.pooling` have any effect.
bool is_variational(const Settings& values);
bool is_rectified(const Settings& values);
bool is_pooled(const Settings& values);

/// How the codes of an image's patches become its features. They lie in the order (row of the
/// grid, column, code). feature_settings() describes each value.
struct FeatureOptions {
  /// Reads the `features.*` keys. Those that are missing have their defaults.
  explicit FeatureOptions(const Settings& settings = {});

  /// What a stack of RBMs stores of the options that it was trained under.
  Settings attributes() const;
  /// Throws InputError.
  static FeatureOptions from_attributes(const Settings& attributes);

  std::string encoding;
  float sigma = 0;
  float threshold = 0;
  int stride = 0;
  int pool = 0;
  std::string pooling;
  std::string scaling;
  bool per_patch = false;  ///< Each patch has a row of its own, and nothing is pooled.
};

}  // namespace patchscope
