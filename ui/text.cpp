#include "ui/text.h"

namespace patchscope {

QString to_qt(std::string_view text) { return QString::fromUtf8(text.data(), std::ssize(text)); }

}  // namespace patchscope
