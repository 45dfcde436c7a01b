#pragma once

#include "ui/figures/figure.h"

namespace patchscope {

/// A table with rules above and below its headings. Long cells wrap.
FigurePtr make_figure(Table table);

/// A quiet, centred sentence, for a view that has nothing to show yet.
FigurePtr message_figure(const QString& message);

}  // namespace patchscope
