#pragma once

#include "ui/figures/chart.h"
#include "ui/figures/pane.h"

namespace patchscope {

/// Shows one Chart after another on a lasting canvas.
std::unique_ptr<Pane> make_chart_pane();

/// For a file. Any thread may call it, and waits while the main thread draws, since a canvas is a
/// widget.
Drawing draw_on_new_canvas(const Chart& chart, const Frame& frame);

}  // namespace patchscope
