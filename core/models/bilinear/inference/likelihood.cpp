#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "core/models/bilinear/inference/annealing_plan.h"
#include "core/numeric/parallel.h"

namespace patchscope::bilinear {
namespace {

/// For many patches, a longer path buys more than further chains do. Two chains give an error.
int chains_for(int patches) {
  int chains = 2;
  while (chains < kLanes && chains * patches < 4 * kLanes) chains *= 2;
  return chains;
}

/// The columns from `first` on, each repeated over `chains` lanes.
Tile repeated(const Matrix& columns, int first, int chains) {
  Tile tile = make_tile(columns.rows());
  for (int i = 0; i < tile.rows(); ++i) {
    for (int lane = 0; lane < kLanes; ++lane) {
      tile(i, lane) = columns(i, std::min(first + lane / chains, columns.cols() - 1));
    }
  }
  return tile;
}

/// Also tunes the path's steps for these patches.
LogWeights anneal_forward(PatchBridge& bridge, Chains& particles, AnnealingPath& path,
                          Random& random, const Progress& progress) {
  bridge.tune(particles, path, random, progress);
  bridge.draw(particles.position, random);
  return anneal(bridge, particles, path, Direction::forward, random, progress);
}

struct ItemEstimate {
  double log_mean = 0;
  double variance = 0;
  double effective_chains = 0;
};

ItemEstimate combine(std::span<const double> log_weights) {
  const auto count = static_cast<double>(log_weights.size());
  const double largest = std::ranges::max(log_weights);
  const double mean = std::accumulate(log_weights.begin(), log_weights.end(), 0.0) / count;
  double sum = 0;
  double squares = 0;
  double scatter = 0;
  for (const double log_weight : log_weights) {
    sum += std::exp(log_weight - largest);
    squares += std::exp(2 * (log_weight - largest));
    scatter += std::pow(log_weight - mean, 2);
  }
  return {largest + std::log(sum / count), scatter / (count - 1) / count, sum * sum / squares};
}

}  // namespace

Estimate annealed_likelihood(const Parameters& parameters, const Matrix& data,
                             const Annealing& annealing, const Progress& progress,
                             Coordinates coordinates) {
  const AnnealingPlan plan(parameters, annealing.effort, coordinates);
  const int count = data.rows();
  const int chains = chains_for(count);
  const int per_tile = kLanes / chains;
  const int tiles = tile_count(count * chains);
  const Matrix columns = data.transposed();
  std::vector<ItemEstimate> items(count);
  std::atomic<int> done = 0;
  parallel_for(tiles, [&](int tile, int /*worker*/) {
    Random random(annealing.seed, "bilinear annealing", plan.path().temperatures, tile);
    const std::unique_ptr<PatchBridge> bridge = plan.make();
    bridge->observe(repeated(columns, tile * per_tile, chains));
    Chains particles(bridge->dimension());
    AnnealingPath tuned = plan.path();
    LogWeights weights = anneal_forward(*bridge, particles, tuned, random, progress);
    std::ranges::transform(weights, bridge->constant(), weights.begin(), std::minus{});
    for (int i = 0; i < std::min(per_tile, count - tile * per_tile); ++i) {
      items[tile * per_tile + i] = combine(std::span(weights).subspan(i * chains, chains));
    }
    progress.report(static_cast<double>(++done) / tiles);
  });

  Estimate estimate{.bias = Bias::understates, .chains = chains};
  double variance = 0;
  for (const ItemEstimate& item : items) {
    estimate.per_item.push_back(item.log_mean);
    variance += item.variance;
    estimate.effective_sample_size += item.effective_chains / count;
  }
  estimate.estimator_error = std::sqrt(variance) / count;
  estimate.method = plan.method();
  return estimate;
}

Bounds bidirectional_bounds(const Parameters& parameters, int count, const Annealing& annealing,
                            const Progress& progress) {
  const AnnealingPlan plan(parameters, annealing.effort, Coordinates::best);
  const int tiles = tile_count(2 * count);
  std::vector<Bounds> sums(tiles);
  std::atomic<int> done = 0;
  parallel_for(tiles, [&](int tile, int /*worker*/) {
    const Latents truth = draw_latents(parameters, kLanes / 2, annealing.seed, tile);
    const std::unique_ptr<PatchBridge> bridge = plan.make();
    bridge->observe(repeated(draw_patches(parameters, truth, annealing.seed, tile), 0, 2));
    Random random(annealing.seed, "bilinear bounds", 0, tile);
    Chains particles(bridge->dimension());
    AnnealingPath path = plan.path();
    const LogWeights forward = anneal_forward(*bridge, particles, path, random, progress);
    bridge->place({repeated(truth.c, 0, 2), repeated(truth.d, 0, 2)}, particles.position, random);
    const LogWeights backward =
        anneal(*bridge, particles, path, Direction::reverse, random, progress);
    for (int lane = 0; lane < kLanes; ++lane) {
      sums[tile].lower += forward[lane] - bridge->constant()[lane];
      sums[tile].upper += -backward[lane] - bridge->constant()[lane];
    }
    progress.report(static_cast<double>(++done) / tiles);
  });
  Bounds bounds;
  for (const Bounds& sum : sums) {
    bounds.lower += sum.lower / (tiles * kLanes);
    bounds.upper += sum.upper / (tiles * kLanes);
  }
  return bounds;
}

}  // namespace patchscope::bilinear
