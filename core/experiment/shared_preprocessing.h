#pragma once

#include "core/config/schema.h"
#include "core/training/trainable.h"

// Runs on different images share one space if they share their preprocessing. Each model can then
// be scored on the other's patches.

namespace patchscope {

/// Whether the setting shapes or transforms a patch.
bool is_preprocessing_key(std::string_view key);

/// The run's values of those settings. As the last of a new run's
/// layers, it makes that run's settings describe the preprocessing that it borrows. Throws
/// InputError if one of the user's `own` layers contradicts it, or if the run has none to lend.
Layer preprocessing_layer(const Run& lender, const std::vector<Layer>& own);

/// A new run whose patches are centred and whitened as `lender` does it.
Trainable new_run_preprocessed_as(const Preprocess& lender, const Settings& settings,
                                  const DataPaths& paths, const Progress& progress = {});

}  // namespace patchscope
