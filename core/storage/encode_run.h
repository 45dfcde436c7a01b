#pragma once

#include <filesystem>

#include "core/data/formats/bytes.h"
#include "core/run/run.h"

namespace patchscope {

/// The run as the bytes of a file, for a RunWriter to put at `path`. Throws InputError if the model
/// is not finite.
Bytes encode_run(const Run& run, const std::filesystem::path& path);

}  // namespace patchscope
