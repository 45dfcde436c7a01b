#include "core/sampling/langevin.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sampling/langevin.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

/// One pass for the end of a leapfrog step, the refreshment and the start of the next step.
/// Without noise there is no step to end.
void refresh_and_move(Chains& chains, Tile& momentum, const Lanes& step, const Lanes& kept,
                      const Lanes& renewed, const float* noise, bool move) {
  float* q = chains.position.data();
  float* momenta = momentum.data();
  const float* gradient = chains.gradient.data();
  const std::size_t size = momentum.size();
  for (std::size_t i = 0; i < size; i += kWidth) {
    const std::size_t lane = i % kLanes;
    const Floats epsilon = load(&step[lane]);
    const Floats kick = splat(0.5F) * epsilon * load(gradient + i);
    Floats p = load(momenta + i);
    if (noise) p = load(&kept[lane]) * (p - kick) + load(&renewed[lane]) * load(noise + i);
    if (move) {
      p = p - kick;
      store(hn::MulAdd(epsilon, p, load(q + i)), q + i);
    }
    store(p, momenta + i);
  }
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {

HWY_EXPORT(refresh_and_move);

void Langevin::run(Energy& target, Chains& chains, Tile& momentum, const Lanes& step, int steps,
                   Random& random) {
  if (steps <= 0) return;
  Lanes kept;
  Lanes renewed;
  for (int lane = 0; lane < kLanes; ++lane) {
    const float beta = -std::expm1(-step[lane] * std::log(2.F));
    kept[lane] = std::sqrt(1 - beta);
    renewed[lane] = std::sqrt(beta);
  }
  const auto pass = HWY_DYNAMIC_DISPATCH(refresh_and_move);
  pass(chains, momentum, step, kept, renewed, nullptr, true);
  for (int i = 1; i <= steps; ++i) {
    target.evaluate(chains.position, chains.gradient, i == steps ? &chains.energy : nullptr);
    random.fill_normal(noise_.values());
    pass(chains, momentum, step, kept, renewed, noise_.data(), i < steps);
  }
}

}  // namespace patchscope
#endif
