#pragma once

#include <cstdint>
#include <vector>

#include "core/run/schedule.h"

namespace patchscope {

/// How far a run has come.
struct Position {
  std::int64_t iteration = 0;
  double seconds = 0;
};

/// Turns budgets, live changes and the passing of time into plans. It reads no clock.
/// `settling` is always Learner::settling_steps().
class Planner {
 public:
  Planner(std::vector<Plan> plans, Position now);

  const std::vector<Plan>& plans() const { return plans_; }
  Step step(std::int64_t at) const { return current().step(at); }
  bool spent(Position now) const;
  /// From 0 to 1, since aim(); 0 if open-ended.
  double share_spent(Position now) const;

  /// With no budget, leaves an unfinished one as it is.
  void aim(Position now, const Budget& budget, std::int64_t settling);
  /// After a live change.
  void warm(Position now, std::int64_t settling);
  /// After each step: fits a budget of time to the speed so far, and ends it at its deadline.
  void keep_time(Position now);
  /// After a divergence: forgets the plans from `to` on, but keeps the budget.
  void go_back(Position to, double rate_factor);

 private:
  Plan current() const { return plans_.empty() ? Plan{} : plans_.back(); }
  std::int64_t steps_in(double seconds) const;
  void adopt(const Plan& plan);

  std::vector<Plan> plans_;
  Position aimed_;
  Position measured_from_;
  double fitted_at_ = 0;
  double seconds_per_step_ = 0;  ///< 0 until a step has been timed.
};

}  // namespace patchscope
