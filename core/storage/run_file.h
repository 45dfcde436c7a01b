#pragma once

#include <filesystem>

#include "core/run/run.h"

// One HDF5 file, laid out in docs/run-file.md. Any thread may call these. They throw InputError,
// which names the file and the cause.

namespace patchscope {

/// What to do about a file that the run did not come from.
enum class Existing { refuse, overwrite };

/// A single save through a RunWriter. A file that holds this very run is no reason to refuse.
void save_run(const std::filesystem::path& path, const Run& run,
              Existing existing = Existing::refuse);

enum class Reading {
  latest,       ///< Without the history, the checkpoint and the user's additions.
  for_viewing,  ///< Without the checkpoint, which is most of the file, and the additions.
  everything,
};

/// Never writes to the file, and needs none of the run's data. `latest` and `preprocess` are never
/// null. A file with only a model has no patches, curves or checkpoint, and leaves vectors as they
/// are.
Run load_run(const std::filesystem::path& path, Reading reading = Reading::everything);

/// Tells a run from HDF5 data, by its `format` attribute. Does not throw.
bool is_run_file(const std::filesystem::path& path);

}  // namespace patchscope
