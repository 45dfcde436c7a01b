#pragma once

#include <QString>
#include <string_view>

namespace patchscope {

/// The core's strings are UTF-8.
QString to_qt(std::string_view text);

}  // namespace patchscope
