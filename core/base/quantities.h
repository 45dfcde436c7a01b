#pragma once

#include <cstdint>
#include <string>

namespace patchscope {

/// "52 MB"
std::string size_text(double bytes);
/// "100,000"
std::string count_text(std::int64_t count);
/// "4:05", or "1:04:05".
std::string duration_text(double seconds);

}  // namespace patchscope
