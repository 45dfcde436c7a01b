#include "core/sampling/hmc.h"

#include <algorithm>
#include <cmath>

#include "core/numeric/lane_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sampling/hmc.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

/// p −= kick · ε · gradient, then q += drift · ε · p.
void kick_and_drift(Chains& chains, Tile& momentum, const Lanes& step, float kick, float drift) {
  float* q = chains.position.data();
  float* p = momentum.data();
  const float* gradient = chains.gradient.data();
  const std::size_t size = momentum.size();
  for (std::size_t i = 0; i < size; i += kWidth) {
    const Floats epsilon = load(&step[i % kLanes]);
    const Floats moved = hn::NegMulAdd(epsilon * splat(kick), load(gradient + i), load(p + i));
    store(moved, p + i);
    if (drift != 0) store(hn::MulAdd(epsilon * splat(drift), moved, load(q + i)), q + i);
  }
}

void take_lanes(const Lanes& chosen, const float* from, float* to, std::size_t size) {
  for (std::size_t i = 0; i < size; i += kWidth) {
    store(hn::IfThenElse(load(&chosen[i % kLanes]) > splat(0), load(from + i), load(to + i)),
          to + i);
  }
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {

HWY_EXPORT(kick_and_drift);
HWY_EXPORT(take_lanes);

void leapfrog(Energy& target, Chains& chains, Tile& momentum, const Lanes& step, int steps) {
  for (int i = 0; i < steps; ++i) {
    HWY_DYNAMIC_DISPATCH(kick_and_drift)(chains, momentum, step, i == 0 ? 0.5F : 1.F, 1.F);
    target.evaluate(chains.position, chains.gradient, i == steps - 1 ? &chains.energy : nullptr);
  }
  if (steps > 0) HWY_DYNAMIC_DISPATCH(kick_and_drift)(chains, momentum, step, 0.5F, 0.F);
}

void put_back(const Chains& start, Chains& proposal, const Lanes& chosen) {
  const auto take = HWY_DYNAMIC_DISPATCH(take_lanes);
  take(chosen, start.position.data(), proposal.position.data(), start.position.size());
  take(chosen, start.gradient.data(), proposal.gradient.data(), start.gradient.size());
  take(chosen, start.energy.data(), proposal.energy.data(), kLanes);
}

Lanes metropolis(const Chains& start, Chains& proposal, const Lanes& rise, Random& random) {
  Lanes acceptance;
  Lanes rejected;
  random.fill_uniform(rejected);
  for (int lane = 0; lane < kLanes; ++lane) {
    const bool valid = std::isfinite(proposal.energy[lane]) && !std::isnan(rise[lane]);
    acceptance[lane] = valid ? std::exp(std::min(0.F, -rise[lane])) : 0;
    rejected[lane] -= acceptance[lane];
  }
  put_back(start, proposal, rejected);
  return acceptance;
}

Hmc::Hmc(int dimension) : start_(dimension), momentum_(make_tile(dimension)) {}

Lanes Hmc::transition(Energy& target, Chains& chains, const Lanes& step, int steps,
                      Random& random) {
  start_ = chains;
  random.fill_normal(momentum_.values());
  Lanes before = chains.energy;
  add_lane_dots(momentum_.data(), momentum_.data(), momentum_.rows(), 0.5F, before);
  leapfrog(target, chains, momentum_, step, steps);
  Lanes rise = chains.energy;
  add_lane_dots(momentum_.data(), momentum_.data(), momentum_.rows(), 0.5F, rise);
  for (int lane = 0; lane < kLanes; ++lane) rise[lane] -= before[lane];
  return metropolis(start_, chains, rise, random);
}

Lanes jittered(const Lanes& step, Random& random) {
  Lanes result;
  random.fill_uniform(result);
  for (int lane = 0; lane < kLanes; ++lane) {
    result[lane] = step[lane] * 1.3F * std::sqrt(result[lane]);
  }
  return result;
}

void adapt_steps(Lanes& step, const Lanes& acceptance, float target, float speed) {
  for (int lane = 0; lane < kLanes; ++lane) {
    step[lane] =
        std::clamp(step[lane] * std::exp(speed * (acceptance[lane] - target)), 1e-6F, 1e3F);
  }
}

}  // namespace patchscope
#endif
