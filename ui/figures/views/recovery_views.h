#pragma once

#include "ui/figures/catalogue.h"

namespace patchscope {

/// A row for each matrix of the model that made the data: true, estimated and their difference, on
/// one colour scale. The run must have a `truth`.
FigurePtr recovery_figure(const Scene& scene);

/// culpepper-2, for a recovery experiment.
std::vector<View> recovery_views(const Scene& scene);

}  // namespace patchscope
