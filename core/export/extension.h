#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace patchscope {

/// With its dot: ".png".
std::string lower_extension(const std::filesystem::path& path);

/// The same, but throws InputError, which lists `allowed`, if it is none of them.
std::string require_extension(const std::filesystem::path& path,
                              const std::vector<std::string>& allowed);

}  // namespace patchscope
