#include "core/sampling/annealing.h"

#include <algorithm>
#include <cmath>

namespace patchscope {
namespace {

/// A likelihood begins to tell at a tiny β, so most of the path lies near 0.
void move_to(float place, Bridge& bridge, Chains& chains) {
  bridge.set_beta(std::pow(place, 4.F));
  chains.refresh(bridge);
}

}  // namespace

void tune_steps(Bridge& bridge, Chains& chains, AnnealingPath& path, Random& random,
                const Progress& progress) {
  constexpr float kAcceptance = 0.75F;
  const int places = std::max(40, path.temperatures / 8);
  Hmc hmc(bridge.dimension());
  Lanes step(0.4F);
  path.steps.clear();
  for (int t = 0; t < places; ++t) {
    progress.check();
    move_to((t + 1.F) / places, bridge, chains);
    Lanes acceptance =
        hmc.transition(bridge, chains, jittered(step, random), path.leapfrog_steps, random);
    for (int lane = 0; lane < kLanes; lane += 2) {
      acceptance[lane] = acceptance[lane + 1] = (acceptance[lane] + acceptance[lane + 1]) / 2;
    }
    adapt_steps(step, acceptance, kAcceptance, 3 / std::sqrt(places));
    path.steps.push_back(step);
  }
}

LogWeights anneal(Bridge& bridge, Chains& chains, const AnnealingPath& path, Direction direction,
                  Random& random, const Progress& progress) {
  Hmc hmc(bridge.dimension());
  LogWeights weights{};
  move_to(direction == Direction::forward ? 0 : 1, bridge, chains);
  for (int t = 1; t <= path.temperatures; ++t) {
    progress.check();
    const int index = direction == Direction::forward ? t : path.temperatures - t;
    const Lanes before = chains.energy;
    move_to(static_cast<float>(index) / path.temperatures, bridge, chains);
    for (int lane = 0; lane < kLanes; ++lane) weights[lane] += before[lane] - chains.energy[lane];
    const Lanes& step = path.steps[index * path.steps.size() / (path.temperatures + 1)];
    hmc.transition(bridge, chains, jittered(step, random), path.leapfrog_steps, random);
    bridge.jump(chains, random);
  }
  return weights;
}

}  // namespace patchscope
