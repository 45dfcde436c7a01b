#include "core/training/planner.h"

#include <algorithm>
#include <cmath>

namespace patchscope {
namespace {

constexpr double kMostSteps = 1e15;
/// A budget of time is fitted again after this share of the time gone or left, whichever is less,
/// so that a run of any length logs about a hundred plans.
constexpr double kRefitShare = 0.2;

}  // namespace

Planner::Planner(std::vector<Plan> plans, Position now)
    : plans_(std::move(plans)),
      aimed_(now),
      measured_from_(now),
      fitted_at_(now.seconds),
      seconds_per_step_(now.iteration > 0 ? now.seconds / now.iteration : 0) {}

bool Planner::spent(Position now) const {
  const Plan plan = current();
  return !plan.open_ended() && now.iteration >= plan.end;
}

double Planner::share_spent(Position now) const {
  const Plan plan = current();
  if (plan.open_ended()) return 0;
  if (spent(now)) return 1;
  const double share =
      plan.deadline > aimed_.seconds
          ? (now.seconds - aimed_.seconds) / (plan.deadline - aimed_.seconds)
          : static_cast<double>(now.iteration - aimed_.iteration) / (plan.end - aimed_.iteration);
  return std::clamp(share, 0.0, 1.0);
}

void Planner::aim(Position now, const Budget& budget, std::int64_t settling) {
  const Plan old = current();
  const bool under_way = !plans_.empty() && !spent(now);
  const bool unstated = budget.iterations == 0 && budget.seconds == 0;
  if (under_way && unstated && !(old.open_ended() && budget.until_settled)) return;
  // Asking for just what was left is the same as finishing it.
  if (under_way && old.deadline == 0 && budget.iterations > 0 &&
      old.end == now.iteration + budget.iterations) {
    return;
  }

  std::int64_t steps = std::max<std::int64_t>(settling, 1);
  if (budget.iterations > 0) steps = budget.iterations;
  if (budget.seconds > 0) steps = steps_in(budget.seconds);
  Plan plan = old.warmed(now.iteration, steps, std::min(settling, now.iteration))
                  .stretched(now.iteration, steps);
  plan.end = unstated && !budget.until_settled ? 0 : now.iteration + steps;
  plan.deadline = budget.seconds > 0 ? now.seconds + budget.seconds : 0;
  adopt(plan);
  aimed_ = measured_from_ = now;
  fitted_at_ = now.seconds;
}

void Planner::warm(Position now, std::int64_t settling) {
  if (plans_.empty() || spent(now)) return;
  const Plan plan = current();
  const std::int64_t steps =
      plan.open_ended() ? std::max<std::int64_t>(settling, 1) : plan.end - now.iteration;
  adopt(plan.warmed(now.iteration, steps, std::min(settling, now.iteration)));
  measured_from_ = now;
}

void Planner::keep_time(Position now) {
  if (now.iteration > measured_from_.iteration) {
    seconds_per_step_ =
        (now.seconds - measured_from_.seconds) / (now.iteration - measured_from_.iteration);
  }
  const Plan old = current();
  if (old.deadline == 0) return;

  const double left = old.deadline - now.seconds;
  if (left <= seconds_per_step_ / 2) {
    Plan last = old.from(now.iteration);
    last.end = now.iteration;
    last.deadline = 0;
    last.progress = 1;
    adopt(last);
    return;
  }
  const double interval = kRefitShare * std::min(left, now.seconds - measured_from_.seconds);
  if (now.iteration < old.end && now.seconds - fitted_at_ < interval) return;
  fitted_at_ = now.seconds;
  const std::int64_t steps = steps_in(left);
  Plan plan = old.stretched(now.iteration, steps);
  plan.end = now.iteration + steps;
  if (plan.end != old.end) adopt(plan);
}

void Planner::go_back(Position to, double rate_factor) {
  const Plan abandoned = current();
  std::erase_if(plans_, [&](const Plan& plan) { return plan.iteration > to.iteration; });
  Plan plan = current().from(to.iteration);
  if (!abandoned.open_ended()) {
    const std::int64_t steps = abandoned.end - to.iteration;
    plan = plan.warmed(to.iteration, steps, to.iteration).stretched(to.iteration, steps);
  }
  plan.end = abandoned.end;
  plan.deadline = abandoned.deadline;
  plan.rate_scale = abandoned.rate_scale * rate_factor;
  adopt(plan);
  measured_from_ = to;
}

std::int64_t Planner::steps_in(double seconds) const {
  const double steps = seconds_per_step_ > 0 ? seconds / seconds_per_step_ : kMostSteps;
  return std::llround(std::clamp(steps, 1.0, kMostSteps));
}

void Planner::adopt(const Plan& plan) {
  if (!plans_.empty() && plans_.back().iteration == plan.iteration) plans_.pop_back();
  plans_.push_back(plan);
}

}  // namespace patchscope
