#pragma once

#include <cstdint>
#include <vector>

#include "core/models/learner.h"

namespace patchscope {

/// The schedule from one iteration on. It counts iterations only, so a list of plans replays a run
/// whatever the clock did. The rates hold at 1 for the first part of the phase, then fall in a
/// straight line: to 0 if there is a budget, else to a floor.
struct Plan {
  std::int64_t iteration = 0;  ///< The first step that it governs.
  std::int64_t end = 0;        ///< The iteration at which the budget is spent; 0 if open-ended.
  double deadline = 0;         ///< For a budget of time, the run's seconds at its end; otherwise 0.
  double phase = 0;            ///< At `iteration`: 0 is warm and 1 is cold.
  double phase_per_step = 0;
  double progress = 0;  ///< Step::progress at `iteration`.
  double progress_per_step = 0;
  double rate_scale = 1;  ///< Halved by each divergence.

  Step step(std::int64_t at) const;
  bool open_ended() const { return end == 0; }

  /// The same schedule, restated from a later iteration.
  Plan from(std::int64_t at) const;
  /// Goes on from the present rates, to be cold after `steps` more.
  Plan stretched(std::int64_t at, std::int64_t steps) const;
  /// The same from higher rates: full ones if `steps` is at least `span`, and less if not, since a
  /// few steps at full rate would only shake a good model.
  Plan warmed(std::int64_t at, std::int64_t steps, std::int64_t span) const;

  bool operator==(const Plan&) const = default;
};

/// The plan that governs step `at`, out of a run's plans.
Plan plan_at(const std::vector<Plan>& plans, std::int64_t at);

/// How much more to train. With none of these, training is open-ended.
struct Budget {
  std::int64_t iterations = 0;
  double seconds = 0;
  bool until_settled = false;  ///< In place of open-ended training, Learner::settling_steps().
};

}  // namespace patchscope
