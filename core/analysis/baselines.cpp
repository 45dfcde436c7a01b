#include "core/analysis/baselines.h"

#include "core/models/family.h"

namespace patchscope {

ModelPtr fit_baseline(std::string_view kind, std::shared_ptr<const Matrix> data,
                      const Progress& progress) {
  const Family& chosen = family(kind);
  const auto learner = chosen.start({default_settings(chosen.settings), std::move(data)});
  const std::int64_t steps = learner->settling_steps();
  for (std::int64_t i = 0; i < steps && !learner->finished(); ++i) {
    progress.report(static_cast<double>(i) / steps);
    learner->step({.iteration = i}, progress.stop);
  }
  return learner->model();
}

}  // namespace patchscope
