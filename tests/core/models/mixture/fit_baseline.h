#pragma once

#include "core/models/family.h"

namespace patchscope::test {

/// A `gaussian`, `gsm` or `mogsm` with its default settings, fitted to whitened (N, L) patches.
inline ModelPtr fit_baseline(std::string_view kind, std::shared_ptr<const Matrix> data) {
  const Family& chosen = family(kind);
  const auto learner = chosen.start({default_settings(chosen.settings), std::move(data)});
  for (std::int64_t i = 0; i < learner->settling_steps() && !learner->finished(); ++i) {
    learner->step({.iteration = i}, {});
  }
  return learner->model();
}

}  // namespace patchscope::test
