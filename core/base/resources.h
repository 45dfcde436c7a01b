#pragma once

#include <filesystem>
#include <string_view>

namespace patchscope {

/// A folder that ships with the program, "photos" or "examples". It is found from the program's own
/// place, as ../share/patchscope/NAME, so an installation can be moved.
std::filesystem::path resource_folder(std::string_view name);

}  // namespace patchscope
