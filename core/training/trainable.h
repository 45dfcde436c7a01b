#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/run/run.h"

// Joins a run to its training data. These are slow, and throw InputError or Cancelled.

namespace patchscope {

struct Dataset;

/// What a Runner starts from.
struct Trainable {
  Run run;  ///< For a new run, `latest` holds the settings and as yet no model.
  std::shared_ptr<const Matrix> data;  ///< (N, L): all the whitened training patches.
  std::vector<std::string> notes;      ///< What the user should hear of, such as skipped files.
};

/// The data are not where the run left them, or are not the same. Ask the user where they are.
class DataMoved : public InputError {
 public:
  using InputError::InputError;
};

/// The files, the bundled photographs or the made data, whichever the arguments ask for.
Dataset load_run_data(const Settings& settings, const DataPaths& paths,
                      const Progress& progress = {});

/// The files of the run's own list that are still under `run.data`, through its preprocessing.
/// Files that have joined them since are left alone.
Dataset reload_run_data(const Run& run, const Progress& progress = {});

/// Loads the data for a new run. `settings` are complete, as resolve() returns them.
Trainable new_run(const Settings& settings, const DataPaths& paths, const Progress& progress = {});

/// The same, from data that are already loaded with these settings.
Trainable new_run(const Settings& settings, const DataPaths& paths, const Dataset& dataset);

/// Loads a saved run's data again, from `run.data`; if they have moved, change that first. Read the
/// run with Reading::everything. Throws DataMoved.
Trainable reopened_run(Run run, const Progress& progress = {});

/// Iteration 0 of a new model on the same data, which is quick. `settings` may differ from the
/// run's in all but the `data.*` keys.
Trainable restarted_run(const Trainable& from, const Settings& settings);

}  // namespace patchscope
