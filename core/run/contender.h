#pragma once

#include "core/analysis/comparison.h"
#include "core/run/run.h"

namespace patchscope {

/// The run as a comparison sees it, with an evaluation on its own held-out patches.
Contender contender_of(const Run& run, Evaluation evaluation);

/// Scores the latest model on the run's own held-out patches, as Contender::score() does.
Evaluation evaluate(const Run& run, const EvaluationOptions& options = {},
                    const Progress& progress = {});

}  // namespace patchscope
