#include "core/models/undirected/contrast_ladder.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/models/undirected/tile_math.h"
#include "core/numeric/lane_math.h"

namespace patchscope {
namespace {

/// The share of the rungs that are spaced evenly in log r. The rest follow the data's quantiles.
constexpr double kEvenShare = 0.25;
/// How much of a slope's running mean is renewed in each update.
constexpr float kSlopeRenewal = 0.1;
/// No chain weighs more than this many average ones. While the model's mass is far from the
/// data's, a single chain would otherwise carry the whole update.
constexpr double kHeaviest = 2;

/// The increasing function `f` reaches `goal` at the returned point of [low, high].
template <typename Function>
double bisect(const Function& f, double goal, double low, double high) {
  for (int i = 0; i < 30; ++i) {
    const double middle = (low + high) / 2;
    (f(middle) < goal ? low : high) = middle;
  }
  return (low + high) / 2;
}

/// From logarithms to weights that add up to 1, with the heaviest cut down to kHeaviest.
void normalise_capped(std::vector<double>& weights) {
  const double cap = kHeaviest / weights.size();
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
void trade_places(BatchTile& tile, int first, Random& random) {
  LaneOrder order;
  std::iota(order.begin(), order.end(), 0);
  for (int i = first; i + 1 < kLanes; i += 2) std::swap(order[i], order[i + 1]);
  Chains& traded = tile.proposal;
  traded.position = tile.chains.position;
  reorder_lanes(order, traded.position.values());
  traded.refresh(tile.sphere);
  Lanes luck;
  random.fill_uniform(luck);
  Lanes taken;
  Lanes kept;
  for (int i = 0; i < kLanes; ++i) {
    const int j = order[i];
    const float rise =
        (traded.energy[i] + traded.energy[j]) - (tile.chains.energy[i] + tile.chains.energy[j]);
    taken[i] = std::log(luck[std::min(i, j)]) < -rise ? 1 : 0;
    kept[i] = 1 - taken[i];
  }
  for (int i = 0; i < kLanes; ++i) {
    if (taken[i] > 0) tile.chains.energy[i] = traded.energy[i];
  }
  combine_lanes(tile.chains.position, kept, traded.position, taken, tile.chains.position);
  combine_lanes(tile.chains.gradient, kept, traded.gradient, taken, tile.chains.gradient);
}

}  // namespace

ContrastLadder::ContrastLadder(const ContrastStrata& strata, int tiles, std::uint64_t seed)
    : dimension_(strata.data().cols()),
      radii_(tiles, kLanes),
      steps_(tiles, kLanes, 0.3F),
      positions_(tiles * dimension_, kLanes),
      slopes_{radii_, radii_},
      next_slopes_(slopes_),
      weights_(radii_.size()) {
  if (!(strata.quantile(1) > 0)) throw InputError("All the patches are flat: nothing to learn.");
  const double high = std::log(2 * strata.quantile(1));
  const double low = std::max<double>(std::log(strata.quantile(0) / 2), high - 9);
  const auto share_of_rungs = [&](double log_radius) {
    return kEvenShare * (log_radius - low) / (high - low) +
           (1 - kEvenShare) * strata.share_below(std::exp(log_radius));
  };
  Tile patches = make_tile(dimension_);
  for (int tile = 0; tile < tiles; ++tile) {
    for (int lane = 0; lane < kLanes; ++lane) {
      const double share = (lane * tiles + tile + 0.5) / radii_.size();
      radii_(tile, lane) = std::exp(bisect(share_of_rungs, share, low, high));
      set_lane(patches, lane, strata.patch(strata.share_below(radii_(tile, lane))));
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

  trade_places(tile, iteration % 2, random);
  for (int i = 0; i < options.transitions; ++i) {
    progress.check();
    tile.acceptance = jittered_transition(tile.hmc, tile.sphere, tile.chains, steps,
                                          options.leapfrog_steps, random);
  }
  tile.chains.refresh(tile.sphere);
  tile.samples.position = tile.sphere.points();
  const Lanes squares = lane_dots(position, position);
  for (int lane = 0; lane < kLanes; ++lane) {
    tile.samples.energy[lane] = tile.chains.energy[lane] - squares[lane] / 2;
    // The last update moved the mean as it moved this chain's own slope. Allowing for that keeps
    // the running mean from lagging, which would make the model's contrast oscillate.
    const float carried = slopes_.mean(index, lane) + (updated[lane] - slopes_.last(index, lane));
    const float slope = tile.sphere.slopes()[lane];
    next_slopes_.mean(index, lane) = std::lerp(carried, slope, kSlopeRenewal);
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
    // Where many patches share one contrast, so do several rungs, and they share its weight.
    int below = i;
    int above = i;
    while (below >= 0 && gap(below, i) < 1e-5) --below;
    while (above < rungs && gap(i, above) < 1e-5) ++above;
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
    Lanes steps;
    std::ranges::copy(steps_.row(index), steps.begin());
    adapt_steps(steps, batch[index].acceptance, 1 - options.target_rejection, 0.05F);
    std::ranges::copy(steps, steps_.row(index).begin());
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
