#include "core/sampling/annealing.h"

#include <algorithm>
#include <cmath>

#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

void move_to(float place, const AnnealingPath& path, Bridge& bridge, Chains& chains) {
  bridge.set_beta(std::pow(place, path.power));
  chains.refresh(bridge);
}

/// Hamiltonian transitions whose steps follow a bridge's widths.
class WidenedHmc final : private Energy {
 public:
  explicit WidenedHmc(Bridge& bridge) : bridge_(bridge), hmc_(bridge.dimension()) {}

  Lanes transition(Chains& chains, const Lanes& step, int steps, Random& random) {
    widths_ = bridge_.widths();
    if (widths_.empty()) return hmc_.transition(bridge_, chains, step, steps, random);
    // Powers of two scale back exactly.
    std::vector<float> reciprocals;
    for (float& width : widths_) {
      width = std::exp2(std::floor(std::log2(width) + 0.25F));
      reciprocals.push_back(1 / width);
    }
    scale_rows(chains.position, reciprocals);
    scale_rows(chains.gradient, widths_);
    const Lanes acceptance = hmc_.transition(*this, chains, step, steps, random);
    scale_rows(chains.position, widths_);
    scale_rows(chains.gradient, reciprocals);
    return acceptance;
  }

 private:
  int dimension() const override { return bridge_.dimension(); }
  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override {
    widened_ = position;
    scale_rows(widened_, widths_);
    bridge_.evaluate(widened_, gradient, energy);
    scale_rows(gradient, widths_);
  }

  Bridge& bridge_;
  Hmc hmc_;
  std::vector<float> widths_;
  Tile widened_;
};

}  // namespace

void tune_steps(Bridge& bridge, Chains& chains, AnnealingPath& path, Random& random,
                const Progress& progress) {
  constexpr float kAcceptance = 0.75F;
  const int places = std::max(std::clamp(path.temperatures / 3, 10, 40), path.temperatures / 8);
  WidenedHmc hmc(bridge);
  Lanes step(0.4F);
  path.steps.clear();
  for (int t = 0; t < places; ++t) {
    progress.check();
    move_to((t + 1.F) / places, path, bridge, chains);
    Lanes acceptance = hmc.transition(chains, jittered(step, random), path.leapfrog_steps, random);
    for (int lane = 0; lane < kLanes; lane += 2) {
      acceptance[lane] = acceptance[lane + 1] = (acceptance[lane] + acceptance[lane + 1]) / 2;
    }
    adapt_steps(step, acceptance, kAcceptance, 3 / std::sqrt(places));
    path.steps.push_back(step);
  }
}

LogWeights anneal(Bridge& bridge, Chains& chains, const AnnealingPath& path, Direction direction,
                  Random& random, const Progress& progress) {
  WidenedHmc hmc(bridge);
  LogWeights weights{};
  move_to(direction == Direction::forward ? 0 : 1, path, bridge, chains);
  for (int t = 1; t <= path.temperatures; ++t) {
    progress.check();
    const int index = direction == Direction::forward ? t : path.temperatures - t;
    const Lanes before = chains.energy;
    move_to(static_cast<float>(index) / path.temperatures, path, bridge, chains);
    for (int lane = 0; lane < kLanes; ++lane) weights[lane] += before[lane] - chains.energy[lane];
    const Lanes& step = path.steps[index * path.steps.size() / (path.temperatures + 1)];
    hmc.transition(chains, jittered(step, random), path.leapfrog_steps, random);
    bridge.jump(chains, random);
  }
  return weights;
}

}  // namespace patchscope
