#pragma once

#include <functional>

#include "core/experiment/study/study.h"

namespace patchscope {

struct WorkOptions {
  std::string only;  ///< The id of the one trial to work on. If empty, all.
  double autosave_seconds = 60;
  /// Called as each stage of a trial begins, with words such as "Training size 50, seed 0".
  std::function<Progress(const std::string& activity)> stage;
  /// Hears of skipped files, divergences and failures.
  std::function<void(const std::string& message)> note;
};

/// Trains, evaluates and measures the trials that are not finished, one after another, each from
/// where it stopped. One that fails is recorded as failed, and the others go on. One that another
/// process is at work on is left to it. Once a stage's Progress asks to stop, the run is saved and
/// this throws Cancelled.
void work_on_study(const Study& study, const WorkOptions& options);

}  // namespace patchscope
