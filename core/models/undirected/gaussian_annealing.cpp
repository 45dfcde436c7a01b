#include "core/models/undirected/gaussian_annealing.h"

#include <cmath>
#include <numbers>

#include "core/numeric/lane_math.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "core/sampling/annealing.h"

namespace patchscope {
namespace {

/// β F + (1 − β) ‖x‖²/2σ²
class GaussianBridge final : public Bridge {
 public:
  GaussianBridge(std::unique_ptr<Energy> free_energy, float sigma)
      : free_energy_(std::move(free_energy)), sigma_(sigma) {}

  int dimension() const override { return free_energy_->dimension(); }
  std::vector<float> widths() const override { return std::vector<float>(dimension(), sigma_); }

  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override {
    free_energy_->evaluate(position, gradient, energy);
    const float precision = (1 - beta()) / (sigma_ * sigma_);
    add_scaled(gradient.values(), position.values(), precision, beta());
    if (energy) add_scaled(*energy, lane_dots(position, position), precision / 2, beta());
  }

 private:
  std::unique_ptr<Energy> free_energy_;
  float sigma_;
};

/// For each chain, its estimate of the mass that `outward` missed, over the mass that it found.
LogWeights missed_ratios(const RadialEstimate& outward, const RadialTarget& target, float sigma,
                         Random& random, const Progress& progress) {
  GaussianBridge bridge(target.energy(), sigma);
  const int dimension = bridge.dimension();
  AnnealingPath path{.temperatures = static_cast<int>(outward.probabilities.size() / 4),
                     .leapfrog_steps = 4,
                     .power = 2};
  Chains chains(dimension);
  chains.position = random.normal_matrix(dimension, kLanes, sigma);
  tune_steps(bridge, chains, path, random, progress);
  chains.position = random.normal_matrix(dimension, kLanes, sigma);
  LogWeights ratios = anneal(bridge, chains, path, Direction::forward, random, progress);

  const double log_start = dimension * std::log(2 * std::numbers::pi * sigma * sigma) / 2;
  const Lanes squares = lane_dots(chains.position, chains.position);
  for (int lane = 0; lane < kLanes; ++lane) {
    const bool counted = outward.has_visited(std::sqrt(squares[lane]), chains.energy[lane]);
    ratios[lane] = counted ? 0 : std::exp(ratios[lane] + log_start - outward.log_normaliser);
  }
  return ratios;
}

}  // namespace

void add_missed_mass(RadialEstimate& outward, const RadialTarget& target, float sigma,
                     const Annealing& annealing, const Progress& progress) {
  constexpr int kTiles = 2;
  constexpr int kChains = kTiles * kLanes;
  std::array<LogWeights, kTiles> ratios{};
  parallel_for(kTiles, [&](int tile, int /*worker*/) {
    Random random(annealing.seed, "from the Gaussian", 0, tile);
    ratios[tile] = missed_ratios(outward, target, sigma, random, progress);
  });
  double mean = 0;
  double mean_square = 0;
  for (const LogWeights& tile : ratios) {
    for (const double ratio : tile) {
      mean += ratio / kChains;
      mean_square += ratio * ratio / kChains;
    }
  }
  const double variance = std::max(0.0, mean_square - mean * mean) / (kChains - 1);
  outward.log_normaliser += std::log1p(mean);
  outward.error = std::hypot(outward.error, std::sqrt(variance)) / (1 + mean);
}

}  // namespace patchscope
