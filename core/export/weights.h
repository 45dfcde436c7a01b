#pragma once

#include <filesystem>

#include "core/run/run.h"

namespace patchscope {

/// The run file's /model and /preprocess groups as one flat record. The names from /preprocess
/// begin with `preprocess_`.
Record weights_record(const Model& model, const Preprocess& preprocess);

/// Atomically, as .npz or .mat, with each array in the shape that the record gives it. Throws
/// InputError.
void write_weights(const std::filesystem::path& path, const Record& record);

}  // namespace patchscope
