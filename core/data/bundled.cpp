#include "core/data/bundled.h"

#include "core/base/resources.h"
#include "core/data/pixelwise.h"

namespace patchscope {

std::vector<std::filesystem::path> or_bundled(const std::vector<std::filesystem::path>& paths,
                                              const Settings& settings) {
  if (!paths.empty()) return paths;
  if (is_pixelwise(settings)) return {resource_folder("examples") / "texture.png"};
  return {resource_folder("photos")};
}

}  // namespace patchscope
