#pragma once

#include <map>
#include <string>
#include <string_view>

namespace patchscope {

/// The text of each file in resources/presets, by name. CMake writes the definition.
std::map<std::string, std::string_view> preset_files();

}  // namespace patchscope
