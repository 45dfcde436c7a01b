#include "core/base/resources.h"

namespace patchscope {

std::filesystem::path resource_folder(std::string_view name) {
  const std::filesystem::path programs = std::filesystem::canonical("/proc/self/exe").parent_path();
  return programs.parent_path() / "share" / "patchscope" / name;
}

}  // namespace patchscope
