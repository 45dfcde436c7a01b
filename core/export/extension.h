#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace patchscope {

/// In lower case and with its dot. Throws InputError, which lists `allowed`, if it is none of them.
std::string require_extension(const std::filesystem::path& path,
                              const std::vector<std::string>& allowed);

}  // namespace patchscope
