#pragma once

#include "core/data/dataset.h"
#include "core/run/run.h"

// The files behind a run or a command: keeping them from harm, and finding them again.

namespace patchscope {

/// Protects every file that loading `paths` would read: those in folders, and their sidecars. A
/// path that cannot be loaded is left for the loader to report. Throws Cancelled.
std::shared_ptr<const ProtectedFiles> protect_inputs(const Paths& paths,
                                                     const Progress& progress = {});

/// Protects the files that a run was trained on, and their sidecars.
std::shared_ptr<const ProtectedFiles> protect_training_files(std::vector<DataFile> files);

/// The files that a data set was cut from, with absolute paths.
std::vector<DataFile> used_files(const Dataset& dataset);

/// Where the files of the run's own list are now, under `run.data`, in the list's order. A file is
/// known by its path, or else by its contents, or else by its name. Throws InputError or Cancelled.
Paths find_training_files(const Run& run, const Progress& progress = {});

/// A sentence for each file of the run's list that is missing from `found` or has changed, up to a
/// few. Empty if all are there.
std::string describe_differences(const Run& run, const std::vector<DataFile>& found);

}  // namespace patchscope
