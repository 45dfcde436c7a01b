#include "core/base/resources.h"

#include "core/base/process.h"

namespace patchscope {

std::filesystem::path resource_folder(std::string_view name) {
  return program_path().parent_path().parent_path() / "share" / "patchscope" / name;
}

}  // namespace patchscope
