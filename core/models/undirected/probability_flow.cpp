#include "core/models/undirected/probability_flow.h"

#include <algorithm>
#include <cmath>

#include "core/models/undirected/tile_math.h"
#include "core/numeric/lbfgs.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// Adds the gradient of 2 log Σ weight · exp(sign Δ/2) to the tiles' gradients, and returns its
/// value. `side` picks the patches or the samples.
double add_flow(std::span<BatchTile> tiles, Chains BatchTile::*side, float sign) {
  const bool patches = side == &BatchTile::patches;
  std::vector<double> terms(tiles.size() * kLanes);
  parallel_for(static_cast<int>(tiles.size()), [&](int index, int /*worker*/) {
    BatchTile& tile = tiles[index];
    const Chains& points = tile.*side;
    tile.energy->evaluate(points.position, tile.proposal.gradient, &tile.proposal.energy);
    for (int lane = 0; lane < kLanes; ++lane) {
      const double weight = patches ? 1.0 / terms.size() : tile.weights[lane];
      terms[index * kLanes + lane] =
          std::log(weight) + sign * (tile.proposal.energy[lane] - points.energy[lane]) / 2;
    }
  });
  const double log_total = log_sum_exp(terms);
  parallel_for(static_cast<int>(tiles.size()), [&](int index, int /*worker*/) {
    BatchTile& tile = tiles[index];
    Lanes weights;
    for (int lane = 0; lane < kLanes; ++lane) {
      weights[lane] = sign * std::exp(terms[index * kLanes + lane] - log_total);
    }
    tile.energy->add_gradient((tile.*side).position, weights, tile.gradient);
  });
  return 2 * log_total;
}

/// Both flows at `parameters`. Their gradient ends up in the first tile's.
double total_flow(const Parameters& parameters, std::span<BatchTile> tiles) {
  parallel_for(static_cast<int>(tiles.size()), [&](int index, int /*worker*/) {
    tiles[index].energy->bind(parameters);
    for (Matrix& array : tiles[index].gradient) array.fill(0);
  });
  const double flow =
      add_flow(tiles, &BatchTile::patches, 1) + add_flow(tiles, &BatchTile::samples, -1);
  gather_gradients(tiles);
  return flow;
}

}  // namespace

void minimise_probability_flow(const Parameters& origin, std::span<BatchTile> tiles, int iterations,
                               std::vector<FlowArray>& arrays) {
  // The search runs over u, with step = units ⊙ u. The step of gradient descent has ‖u‖ = 1, which
  // is the length that L-BFGS tries first.
  std::vector<float> units;
  double squares = 0;
  for (const FlowArray& array : arrays) {
    for (std::size_t i = 0; i < array.step.size(); ++i) {
      const float gain = array.gains.data()[i];
      const double step = array.step.data()[i];
      units.push_back(std::sqrt(gain));
      if (gain > 0) squares += step * step / gain;
    }
  }
  if (!(squares > 0)) return;
  scale(units, std::sqrt(squares));

  const auto set_steps = [&](std::span<const float> u) {
    std::size_t first = 0;
    for (FlowArray& array : arrays) {
      std::ranges::transform(u.subspan(first, array.step.size()), std::span(units).subspan(first),
                             array.step.data(), std::multiplies{});
      first += array.step.size();
    }
  };
  Parameters trial = origin;
  Matrix pulled;
  const Objective objective = [&](std::span<const float> u, std::span<float> gradient) {
    set_steps(u);
    for (std::size_t a = 0; a < arrays.size(); ++a) {
      if (arrays[a].step.empty()) continue;
      push_step(arrays[a].coordinates, origin[a], arrays[a].step, trial[a]);
      add_scaled(trial[a].values(), origin[a].values());
    }
    const double flow = total_flow(trial, tiles);
    std::size_t first = 0;
    for (std::size_t a = 0; a < arrays.size(); ++a) {
      if (arrays[a].step.empty()) continue;
      pull_gradient(arrays[a].coordinates, origin[a], tiles.front().gradient[a], pulled);
      std::ranges::transform(pulled.values(), std::span(units).subspan(first), &gradient[first],
                             std::multiplies{});
      first += pulled.size();
    }
    add_scaled(gradient, u, squares);
    return flow + squares * dot(u, u) / 2;
  };
  std::vector<float> u(units.size());
  minimise_lbfgs(objective, u, iterations, 0);
  set_steps(u);
}

}  // namespace patchscope
