#include "core/export/extension.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/data/image_file.h"

namespace patchscope {

std::string require_extension(const std::filesystem::path& path,
                              const std::vector<std::string>& allowed) {
  std::string extension = extension_of(path);
  if (std::ranges::find(allowed, extension) != allowed.end()) return extension;
  throw InputError(fmt::format("Cannot tell what to write to {}: its name should end in {}{}.",
                               path.string(), allowed.size() > 1 ? "one of " : "",
                               fmt::join(allowed, ", ")));
}

}  // namespace patchscope
