#pragma once

#include "core/analysis/classifiers/classification.h"
#include "core/run/run.h"
#include "ui/figures/figure.h"

namespace patchscope {

/// A row for each true class and a column for each predicted one: as colours, or as counts.
FigurePtr confusion_figure(const Classification& result);
FigurePtr confusion_table(const Classification& result);
FigurePtr mistakes_figure(const Classification& result);

/// Accuracy against likelihood, for `run` and those of `all` that were trained on the same patches
/// and classified in the same way. Null if `run` has no accuracy or no likelihood.
FigurePtr accuracy_figure(const Run& run, const std::vector<const Run*>& all,
                          std::optional<double> pixel_accuracy);

}  // namespace patchscope
