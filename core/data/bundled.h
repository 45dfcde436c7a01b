#pragma once

#include <filesystem>
#include <vector>

#include "core/base/settings.h"

namespace patchscope {

/// What a run trains on: `paths`, or if there are none the bundled photographs. A model of whole
/// images gets the bundled texture in their place.
std::vector<std::filesystem::path> or_bundled(const std::vector<std::filesystem::path>& paths,
                                              const Settings& settings);

}  // namespace patchscope
