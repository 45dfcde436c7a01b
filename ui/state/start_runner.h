#pragma once

#include <memory>
#include <string>

#include "core/training/runner.h"

// The slow way from a run to a Runner that has a model. A Document takes it in a Job.

namespace patchscope {

class Autosave;

struct Loaded {
  Trainable trainable;
  std::shared_ptr<const Dataset> dataset;  ///< Null unless the data were loaded for a new run.
};

/// As new_run(), but it keeps the data set.
Loaded load_new_run(const Settings& settings, const DataPaths& paths, const Progress& progress);

struct Started {
  /// It stops in the background once it is let go, so that no thread waits for its last step.
  std::shared_ptr<Runner> runner;
  Run run;
  std::shared_ptr<const Dataset> dataset;

  std::string data_moved;  ///< If not empty, this is why there is no runner.
};

/// Returns once the runner has its first snapshot. Throws InputError or Cancelled.
Started start_runner(Loaded loaded, const std::shared_ptr<Autosave>& autosave,
                     const Progress& progress);

/// Whether both would cut and whiten the same patches from the same files.
bool same_data_settings(const Settings& a, const Settings& b);

}  // namespace patchscope
