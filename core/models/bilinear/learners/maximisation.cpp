#include "core/models/bilinear/learners/maximisation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/lbfgs.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

using Tiles = std::span<const CompletedTile>;

/// Sums run over this many fixed parts of the tiles, whatever the number of threads.
constexpr int kParts = 16;

Misfit zero_misfit(const Parameters& model) {
  return {0, Matrix(model.inputs(), model.features()), Matrix(model.features(), model.c_size()),
          Matrix(model.features(), model.d_size())};
}

Misfit part_of_misfit(const Parameters& model, Tiles tiles, int part, const Progress& progress) {
  const float weight = 1.F / static_cast<float>(tiles.size() * kLanes);
  Misfit sum = zero_misfit(model);
  Tile f = make_tile(model.features());
  Tile g = f;
  Tile a = f;
  Tile misfit = make_tile(model.inputs());
  for (std::size_t i = part; i < tiles.size(); i += kParts) {
    progress.check();
    const auto& [c, d] = tiles[i].latents;
    multiply_tile(model.theta, c.data(), f.data());
    multiply_tile(model.psi, d.data(), g.data());
    multiply_elements(f, g, a);
    multiply_tile(model.phi, a.data(), misfit.data());
    add_scaled(misfit.values(), tiles[i].x.values(), -1);
    sum.value += weight * dot(misfit.values(), misfit.values()) / 2;
    multiply(misfit, transpose(a), sum.by_phi, weight, 1);
    multiply_tile(transpose(model.phi), misfit.data(), a.data());
    multiply_elements(a, f, f);
    multiply_elements(a, g, g);
    multiply(g, transpose(c), sum.by_theta, weight, 1);
    multiply(f, transpose(d), sum.by_psi, weight, 1);
  }
  return sum;
}

/// (K, count)
Matrix all_scales(Tiles tiles) {
  Matrix d(tiles[0].latents.d.rows(), static_cast<int>(tiles.size()) * kLanes);
  for (int i = 0; i < std::ssize(tiles); ++i) d.set_block(0, i * kLanes, tiles[i].latents.d);
  return d;
}

/// Moves the common factor of d into `carrier`. Left in d, it would make the gain drift.
void centre_scales(std::span<CompletedTile> tiles, const Prior& prior, Matrix& carrier) {
  const std::vector<float> errors = prior.log_scale_errors(all_scales(tiles));
  const double mean = std::accumulate(errors.begin(), errors.end(), 0.0) / std::ssize(errors);
  for (CompletedTile& tile : tiles) scale(tile.latents.d.values(), std::exp(-mean));
  scale(carrier.values(), std::exp(mean));
}

}  // namespace

Misfit mean_misfit(const Parameters& parameters, Tiles tiles, const Progress& progress) {
  std::vector<Misfit> parts(std::min<std::size_t>(kParts, tiles.size()));
  parallel_for(static_cast<int>(parts.size()), [&](int part, int /*worker*/) {
    parts[part] = part_of_misfit(parameters, tiles, part, progress);
  });
  Misfit total = zero_misfit(parameters);
  for (const Misfit& part : parts) {
    total.value += part.value;
    add_scaled(total.by_phi.values(), part.by_phi.values());
    add_scaled(total.by_theta.values(), part.by_theta.values());
    add_scaled(total.by_psi.values(), part.by_psi.values());
  }
  return total;
}

Parameters maximise(Parameters parameters, std::span<CompletedTile> tiles, const Options& options,
                    const Progress& progress) {
  const Frozen& frozen = options.frozen;
  std::vector<std::pair<Matrix*, Matrix Misfit::*>> learned;
  if (!frozen.phi) learned.emplace_back(&parameters.phi, &Misfit::by_phi);
  if (!frozen.theta) learned.emplace_back(&parameters.theta, &Misfit::by_theta);
  if (!frozen.psi) learned.emplace_back(&parameters.psi, &Misfit::by_psi);
  std::vector<float> point;
  for (const auto& part : learned)
    std::ranges::copy(part.first->values(), std::back_inserter(point));

  const auto unpack = [&](std::span<const float> x) {
    for (const auto& [matrix, gradient] : learned) {
      std::copy_n(x.begin(), matrix->size(), matrix->data());
      x = x.subspan(matrix->size());
    }
  };
  const auto objective = [&](std::span<const float> x, std::span<float> gradient) {
    unpack(x);
    const Misfit misfit = mean_misfit(parameters, tiles, progress);
    auto out = gradient.begin();
    for (const auto& part : learned)
      out = std::ranges::copy((misfit.*part.second).values(), out).out;
    return misfit.value;
  };
  const double misfit = learned.empty()
                            ? mean_misfit(parameters, tiles, progress).value
                            : minimise_lbfgs(objective, point, options.lbfgs_iterations);
  if (!std::isfinite(misfit)) throw Diverged("The reconstruction error is no longer finite.");
  unpack(point);

  if (options.learn_sigma) {
    parameters.sigma =
        std::clamp<float>(std::sqrt(2 * misfit / parameters.inputs()), kLeastSigma, kMostSigma);
  }
  if (parameters.prior->learning_rate() > 0) {
    if (!learned.empty()) centre_scales(tiles, *parameters.prior, *learned.back().first);
    parameters.prior = parameters.prior->updated(all_scales(tiles), 1);
  }
  if (!frozen.theta) renormalise(parameters, !frozen.phi, !frozen.psi);
  return parameters;
}

}  // namespace patchscope::bilinear
