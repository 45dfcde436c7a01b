#include "core/models/undirected/contrast_ladder.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/models/undirected/sphere_moves.h"
#include "core/models/undirected/tile_math.h"

namespace patchscope {
namespace {

/// The fraction of the rungs that are spaced evenly in log r. The rest follow the data's quantiles.
constexpr double kEvenFraction = 0.25;
constexpr double kMostLogRange = 9;  ///< Of the radii.
constexpr double kSameLogRadius = 1e-5;
constexpr float kSlopeRate = 0.1;  ///< Of the running mean of each rung's slope.
/// The cap on a chain's weight, relative to the average. Without it, one chain would dominate the
/// gradient while the model's mass is far from the data's.
constexpr double kWeightCap = 2;

/// The increasing function `f` reaches `goal` at the returned point of [low, high].
template <typename Function>
double bisect(const Function& f, double goal, double low, double high) {
  for (int i = 0; i < 30; ++i) {
    const double middle = (low + high) / 2;
    (f(middle) < goal ? low : high) = middle;
  }
  return (low + high) / 2;
}

/// From logarithms to weights that add up to 1, with none above the cap.
void normalise_capped(std::vector<double>& weights) {
  const double cap = kWeightCap / weights.size();
  // A capped entry becomes −∞, so that it drops out of the sum.
  double left = 1;
  double log_total = 0;
  for (bool capped = true; capped;) {
    log_total = log_sum_exp(weights);
    const double limit = log_total + std::log(cap / left);
    capped = false;
    for (double& weight : weights) {
      if (!(weight > limit + 1e-9)) continue;
      weight = -HUGE_VAL;
      left -= cap;
      capped = true;
    }
  }
  for (double& weight : weights) {
    weight = weight == -HUGE_VAL ? cap : left * std::exp(weight - log_total);
  }
}

/// Replica exchange between lanes i and i + 1, for every other i from `first`.
void exchange_replicas(BatchTile& tile, int first, Random& random) {
  LaneOrder order;
  std::iota(order.begin(), order.end(), 0);
  for (int i = first; i + 1 < kLanes; i += 2) std::swap(order[i], order[i + 1]);
  Chains& swapped = tile.proposal;
  swapped.position = tile.chains.position;
  reorder_lanes(order, swapped.position.values());
  swapped.refresh(tile.sphere);
  Lanes uniforms;
  random.fill_uniform(uniforms);
  Lanes accepted;
  Lanes kept;
  for (int i = 0; i < kLanes; ++i) {
    const int j = order[i];
    const float rise =
        (swapped.energy[i] + swapped.energy[j]) - (tile.chains.energy[i] + tile.chains.energy[j]);
    accepted[i] = std::log(uniforms[std::min(i, j)]) < -rise ? 1 : 0;
    kept[i] = 1 - accepted[i];
  }
  for (int i = 0; i < kLanes; ++i) {
    if (accepted[i] > 0) tile.chains.energy[i] = swapped.energy[i];
  }
  combine_lanes(tile.chains.position, kept, swapped.position, accepted, tile.chains.position);
  combine_lanes(tile.chains.gradient, kept, swapped.gradient, accepted, tile.chains.gradient);
}

}  // namespace

ContrastLadder::ContrastLadder(const ContrastStrata& strata, int tiles, std::uint64_t seed)
    : dimension_(strata.data().cols()),
      radii_(tiles, kLanes),
      steps_(tiles, kLanes, kInitialSphereStep),
      positions_(tiles * dimension_, kLanes),
      slopes_{radii_, radii_},
      next_slopes_(slopes_),
      weights_(radii_.size()) {
  const double high = std::log(2 * strata.quantile(1));
  const double low = std::max<double>(std::log(strata.quantile(0) / 2), high - kMostLogRange);
  const auto fraction_of_rungs = [&](double log_radius) {
    return kEvenFraction * (log_radius - low) / (high - low) +
           (1 - kEvenFraction) * strata.fraction_below(std::exp(log_radius));
  };
  Tile patches = make_tile(dimension_);
  for (int tile = 0; tile < tiles; ++tile) {
    for (int lane = 0; lane < kLanes; ++lane) {
      const double fraction = (lane * tiles + tile + 0.5) / radii_.size();
      radii_(tile, lane) = std::exp(bisect(fraction_of_rungs, fraction, low, high));
      set_lane(patches, lane, strata.patch(strata.fraction_below(radii_(tile, lane))));
    }
    Tile position = Random(seed, "ladder", 0, tile).normal_matrix(dimension_, kLanes);
    aim_at(patches, position);
    positions_.set_block(tile * dimension_, 0, position);
  }
}

void ContrastLadder::move(int index, BatchTile& tile, const LearningOptions& options,
                          std::int64_t iteration, Random& random, const Progress& progress) {
  Lanes steps;
  std::ranges::copy(steps_.row(index), steps.begin());
  std::ranges::copy(radii_.row(index), tile.sphere.radii.begin());
  Tile& position = tile.chains.position;
  std::copy_n(lanes(positions_, index * dimension_), position.size(), position.data());
  tile.chains.refresh(tile.sphere);
  const Lanes updated = tile.sphere.slopes();

  exchange_replicas(tile, iteration % 2, random);
  sample_spheres(tile, steps, options, random, progress);
  for (int lane = 0; lane < kLanes; ++lane) {
    // Shift the running mean by the change that the last update made to this chain's slope. A mean
    // that lagged behind the parameters would make the model's contrast oscillate.
    const float shifted = slopes_.mean(index, lane) + (updated[lane] - slopes_.last(index, lane));
    const float slope = tile.sphere.slopes()[lane];
    next_slopes_.mean(index, lane) = std::lerp(shifted, slope, kSlopeRate);
    next_slopes_.last(index, lane) = slope;
  }
}

void ContrastLadder::weigh(std::span<BatchTile> batch) {
  const int rungs = static_cast<int>(weights_.size());
  const auto gap = [&](int from, int to) {
    return std::log(on_rung(radii_, std::min(to, rungs - 1)) / on_rung(radii_, std::max(from, 0)));
  };
  double log_density = 0;
  for (int i = 0; i < rungs; ++i) {
    if (i > 0) {
      const double slope = (on_rung(next_slopes_.mean, i - 1) + on_rung(next_slopes_.mean, i)) / 2;
      log_density += (dimension_ - slope) * gap(i - 1, i);
    }
    // If many patches have the same contrast, several rungs coincide and split its weight.
    int below = i;
    int above = i;
    while (below >= 0 && gap(below, i) < kSameLogRadius) --below;
    while (above < rungs && gap(i, above) < kSameLogRadius) ++above;
    const double width = (gap(below, above) + 1e-9) / (above - below - 1);
    weights_[i] = log_density + std::log(width);
  }
  normalise_capped(weights_);
  for (int i = 0; i < rungs; ++i) batch[i % tiles()].weights[i / tiles()] = weights_[i];
}

void ContrastLadder::commit(std::span<const BatchTile> batch, const LearningOptions& options) {
  std::swap(slopes_, next_slopes_);
  for (int index = 0; index < tiles(); ++index) {
    positions_.set_block(index * dimension_, 0, batch[index].chains.position);
    adapt_sphere_steps(steps_.row(index), batch[index], options);
  }
}

double ContrastLadder::step_size() const {
  double total = 0;
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    total += std::log(steps_.data()[i] * radii_.data()[i]);
  }
  // z is about √L long.
  return std::exp(total / steps_.size()) / std::sqrt(dimension_);
}

void ContrastLadder::save(Record& state) const {
  state.matrices["ladder_chains"] = positions_;
  state.matrices["ladder_steps"] = steps_;
  state.matrices["ladder_mean_slopes"] = slopes_.mean;
  state.matrices["ladder_last_slopes"] = slopes_.last;
}

void ContrastLadder::restore(const Record& state) {
  positions_ = state.matrix("ladder_chains", positions_.rows(), kLanes);
  steps_ = state.matrix("ladder_steps", tiles(), kLanes);
  slopes_.mean = state.matrix("ladder_mean_slopes", tiles(), kLanes);
  slopes_.last = state.matrix("ladder_last_slopes", tiles(), kLanes);
}

}  // namespace patchscope
