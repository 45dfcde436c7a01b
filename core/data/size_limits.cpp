#include "core/data/size_limits.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "core/base/cgroup.h"
#include "core/base/error.h"

namespace patchscope {

void check_image_size(long long height, long long width) {
  if (height <= 0 || width <= 0) throw InputError("The image has no pixels.");
  if (1.0 * height * width <= kMostImagePixels) return;
  throw InputError(fmt::format("An image of {} × {} pixels is past the limit of {:.0f} megapixels.",
                               width, height, kMostImagePixels / 1e6));
}

void check_memory(double bytes, std::string_view what) {
  constexpr double kGibibyte = 1 << 30;
  static const double available =
      std::min(1.0 * sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), cgroup_limits().memory_bytes);
  if (bytes <= std::min(available, kMostArrayBytes)) return;
  throw InputError(
      fmt::format("{} would take {:.1f} GiB of memory. The limit is {:.0f} GiB, and this program "
                  "may use {:.1f}.",
                  what, bytes / kGibibyte, kMostArrayBytes / kGibibyte, available / kGibibyte));
}

}  // namespace patchscope
