#include "core/models/bilinear/maximisation.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/lbfgs.h"
#include "core/numeric/linalg.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

using Tiles = std::span<const CompletedTile>;

/// Sums run over this many fixed shares of the tiles, whatever the number of threads.
constexpr int kShares = 16;

Misfit zero_misfit(const Parameters& model) {
  return {0, Matrix(model.inputs(), model.features()), Matrix(model.features(), model.c_size()),
          Matrix(model.features(), model.d_size())};
}

Misfit share_of_misfit(const Parameters& model, Tiles tiles, int share, const Progress& progress) {
  const float weight = 1.F / static_cast<float>(tiles.size() * kLanes);
  Misfit sum = zero_misfit(model);
  Tile f = make_tile(model.features());
  Tile g = f;
  Tile a = f;
  Tile misfit = make_tile(model.inputs());
  for (std::size_t i = share; i < tiles.size(); i += kShares) {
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

/// Moves the mean of log d into `carrier`. Left there, Ω would take it for variance, and drift.
void centre_scales(std::span<CompletedTile> tiles, Matrix& carrier) {
  double mean = 0;
  for (const CompletedTile& tile : tiles) {
    const Matrix& d = tile.latents.d;
    for (const float value : d.values())
      mean += std::log(value) / static_cast<double>(d.size() * tiles.size());
  }
  for (CompletedTile& tile : tiles) scale(tile.latents.d.values(), std::exp(-mean));
  scale(carrier.values(), std::exp(mean));
}

Matrix fitted_omega(Tiles tiles) {
  const int size = tiles[0].latents.d.rows();
  // A slight ridge keeps Ω invertible with few particles.
  Matrix covariance = Matrix::identity(size, size);
  scale(covariance.values(), 1e-4F);
  for (const CompletedTile& tile : tiles) {
    Tile u = tile.latents.d;
    for (float& value : u.values()) value = std::log(value);
    multiply(u, transpose(u), covariance, 1.F / static_cast<float>(tiles.size() * kLanes), 1);
  }
  const std::optional<Matrix> omega = cholesky(covariance);
  if (!omega) throw Diverged("Ω became singular.");
  return *omega;
}

}  // namespace

Misfit mean_misfit(const Parameters& parameters, Tiles tiles, const Progress& progress) {
  std::vector<Misfit> shares(std::min<std::size_t>(kShares, tiles.size()));
  parallel_for(static_cast<int>(shares.size()), [&](int share, int /*worker*/) {
    shares[share] = share_of_misfit(parameters, tiles, share, progress);
  });
  Misfit total = zero_misfit(parameters);
  for (const Misfit& share : shares) {
    total.value += share.value;
    add_scaled(total.by_phi.values(), share.by_phi.values());
    add_scaled(total.by_theta.values(), share.by_theta.values());
    add_scaled(total.by_psi.values(), share.by_psi.values());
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
    parameters.sigma = std::clamp(std::sqrt(2 * misfit / parameters.inputs()), 0.005, 10.0);
  }
  if (parameters.prior.correlated() && !frozen.omega) {
    if (!learned.empty()) centre_scales(tiles, *learned.back().first);
    parameters.prior.omega = fitted_omega(tiles);
    hold_spread(options, parameters.prior);
  }
  if (!frozen.theta) renormalise(parameters, !frozen.phi, !frozen.psi);
  return parameters;
}

}  // namespace patchscope::bilinear
