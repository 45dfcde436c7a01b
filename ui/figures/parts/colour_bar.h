#pragma once

#include "ui/figures/figure.h"

namespace patchscope {

/// With the gap above the bar and the numbers below it.
double colour_bar_height(const Style& style);

/// A level bar with its label at the left, centred on `middle` as far as frame.rect allows.
void draw_colour_bar(QPainter& painter, double middle, double top, const ColourScale& scale,
                     const Frame& frame);

}  // namespace patchscope
