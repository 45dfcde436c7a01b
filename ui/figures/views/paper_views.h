#pragma once

#include "ui/figures/catalogue.h"

namespace patchscope {

/// The figures of the two papers that show a model's own filters, groups and samples, by the
/// papers' numbers: culpepper-3, -4 and -5, and ranzato-3, -4, -5 and -7.
std::vector<View> paper_views(const Scene& scene);

}  // namespace patchscope
