#include "core/run/schedule.h"

#include <algorithm>

namespace patchscope {
namespace {

constexpr double kHeldPhase = 0.2;
constexpr double kCoolingFloor = 0.05;

}  // namespace

Step Plan::step(std::int64_t at) const {
  const Plan now = from(at);
  const double cooling =
      std::clamp((1 - now.phase) / (1 - kHeldPhase), open_ended() ? kCoolingFloor : 0.0, 1.0);
  return {.iteration = at,
          .cooling = static_cast<float>(rate_scale * cooling),
          .progress = static_cast<float>(now.progress)};
}

Plan Plan::from(std::int64_t at) const {
  const auto steps = static_cast<double>(at - iteration);
  Plan later = *this;
  later.iteration = at;
  later.phase = std::min(1.0, phase + steps * phase_per_step);
  later.progress = std::min(1.0, progress + steps * progress_per_step);
  return later;
}

Plan Plan::stretched(std::int64_t at, std::int64_t steps) const {
  Plan later = from(at);
  later.phase_per_step = (1 - later.phase) / steps;
  later.progress_per_step = (1 - later.progress) / steps;
  return later;
}

Plan Plan::warmed(std::int64_t at, std::int64_t steps, std::int64_t span) const {
  Plan later = from(at);
  const double warmth = std::min(1.0, static_cast<double>(steps) / std::max<std::int64_t>(span, 1));
  later.phase = std::min(later.phase, 1 - warmth);
  later.phase_per_step = (1 - later.phase) / steps;
  return later;
}

Plan plan_at(const std::vector<Plan>& plans, std::int64_t at) {
  const auto next = std::ranges::upper_bound(plans, at, {}, &Plan::iteration);
  return next == plans.begin() ? Plan{} : *std::prev(next);
}

}  // namespace patchscope
