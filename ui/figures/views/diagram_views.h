#pragma once

#include "ui/figures/catalogue.h"

namespace patchscope {

/// The model's diagram, with the values that it infers for options.patch, or for one of its own
/// samples if the run keeps no patches. Slow.
FigurePtr diagram_figure(const Scene& scene, const Progress& progress);

/// diagram.
std::vector<View> diagram_views(const Scene& scene);

}  // namespace patchscope
