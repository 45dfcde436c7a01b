#pragma once

#include <filesystem>

#include "core/run/run.h"

// One HDF5 file, laid out in docs/run-file.md. Any thread may call these. They throw InputError,
// which names the file and the cause.

namespace patchscope {

/// Atomic: `path` is either as it was or complete. Without `run.checkpoint` the file does not
/// resume exactly, so save a run that has a Runner through Runner::save.
void save_run(const std::filesystem::path& path, const Run& run);

enum class Reading {
  latest,       ///< Without the history and the checkpoint.
  for_viewing,  ///< Without the checkpoint, which is most of the file.
  everything,
};

/// Never writes to the file, and needs none of the run's data. `latest` and `preprocess` are never
/// null. A file with only a model has no patches, curves or checkpoint, and leaves vectors as they
/// are.
Run load_run(const std::filesystem::path& path, Reading reading = Reading::everything);

/// Tells a run from HDF5 data, by its `format` attribute. Does not throw.
bool is_run_file(const std::filesystem::path& path);

}  // namespace patchscope
