#include "core/base/quantities.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace patchscope {

std::string size_text(double bytes) {
  if (bytes >= 1e9) return fmt::format("{:.1f} GB", bytes / 1e9);
  if (bytes >= 1e6) return fmt::format("{:.0f} MB", bytes / 1e6);
  return fmt::format("{:.0f} kB", std::ceil(bytes / 1e3));
}

std::string count_text(std::int64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string duration_text(double seconds) {
  const long whole = std::lround(std::min(seconds, 1e8));
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace patchscope
