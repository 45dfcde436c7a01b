#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/base/settings.h"
#include "core/models/learner.h"

namespace patchscope {

struct Preprocess;

struct LearnerStart {
  Settings settings;
  std::shared_ptr<const Matrix> data;  ///< (N, L), whitened.
  std::uint64_t seed = 0;
  ModelPtr model;  ///< Parameters of the same kind to start from; null for a new model.
  /// The data's height, width and channels, and their whitening. Null for plain vectors.
  std::shared_ptr<const Preprocess> preprocess;
};

/// One value of `model.kind`.
struct Family {
  std::string kind;
  std::string title;
  /// Its `model.*` and `train.*` keys. Two families may give one key different defaults.
  std::vector<Setting> settings;
  /// These throw InputError.
  ModelPtr (*load)(const Record& record) = nullptr;
  std::unique_ptr<Learner> (*start)(const LearnerStart& start) = nullptr;
};

const std::vector<Family>& families();
/// Throws InputError, which lists the kinds.
const Family& family(std::string_view kind);

}  // namespace patchscope
