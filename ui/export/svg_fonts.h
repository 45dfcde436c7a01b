#pragma once

#include <QByteArray>

#include "ui/figures/style.h"

namespace patchscope {

/// An SVG file from Qt, with @font-face rules that hold just the letters that its text uses.
QByteArray with_embedded_fonts(QByteArray svg, const Style& style);

}  // namespace patchscope
