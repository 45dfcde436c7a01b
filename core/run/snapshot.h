#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/settings.h"
#include "core/models/model.h"

namespace patchscope {

/// A run at one moment. It never changes, so any thread may read it, and a different pointer means
/// a different moment.
struct Snapshot {
  std::int64_t iteration = 0;  ///< Steps done.
  double seconds = 0;          ///< Spent in training; pauses do not count.
  double patches_per_second = 0;
  Settings settings;
  ModelPtr model;
  std::vector<float> posterior_values;  ///< As Learner::posterior_values(); may be empty.
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

}  // namespace patchscope
