#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>

#include "core/base/error.h"
#include "core/models/bilinear/inference/direct_posterior.h"
#include "core/models/bilinear/inference/inference.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "core/sampling/descent.h"

namespace patchscope::bilinear {
namespace {

/// Finds the codes of a tile of patches, from chains that are fresh at the posterior's guess.
using TileEncoder = std::function<Tile(const Tile& patches, Posterior& posterior, Chains& chains)>;

Matrix encode_tiles(const PosteriorSource& source, const Matrix& data, int code_size,
                    const Progress& progress, const TileEncoder& encoder) {
  Matrix codes(data.rows(), code_size);
  const int tiles = tile_count(data.rows());
  std::atomic<int> done = 0;
  parallel_for(tiles, [&](int tile, int /*worker*/) {
    progress.check();
    Tile patches = make_tile(data.cols());
    load_tile(data, tile * kLanes, patches);
    const std::unique_ptr<Posterior> posterior = source.make();
    posterior->observe(patches);
    Chains chains(posterior->dimension());
    posterior->guess(chains.position);
    chains.refresh(*posterior);
    store_tile(encoder(patches, *posterior, chains), tile * kLanes, codes);
    progress.report(static_cast<double>(++done) / tiles);
  });
  return codes;
}

/// (count, dimension) normal draws, with each column scaled to a mean square of 1. Every patch gets
/// these, so a column that was large by chance would bias that latent in all of them.
Matrix matched_momenta(int count, int dimension, Random& random) {
  Matrix momenta = random.normal_matrix(count, dimension);
  std::vector<float> factors = column_norms(momenta);
  for (float& factor : factors) factor = std::sqrt(count) / factor;
  scale_columns(momenta, factors);
  return momenta;
}

/// A Hamiltonian transition in which every lane has the same momentum and random numbers, so that
/// a patch's chain does not depend on its lane. Returns the probabilities of acceptance.
Lanes shared_transition(Energy& target, Chains& chains, const Lanes& usual_step, int steps,
                        std::span<const float> shared_momentum, Random& random) {
  const Chains start = chains;
  Tile momentum = make_tile(target.dimension());
  for (int i = 0; i < momentum.rows(); ++i) std::ranges::fill(momentum.row(i), shared_momentum[i]);
  Lanes step = usual_step;
  scale(step, jittered(Lanes(1), random)[0]);

  Lanes fall = chains.energy;
  add_lane_dots(momentum.data(), momentum.data(), momentum.rows(), 0.5F, fall);
  leapfrog(target, chains, momentum, step, steps);
  add_lane_dots(momentum.data(), momentum.data(), momentum.rows(), -0.5F, fall);
  add_scaled(fall, chains.energy, -1);

  Lanes acceptance;
  for (int lane = 0; lane < kLanes; ++lane)
    acceptance[lane] = std::isfinite(fall[lane]) ? std::exp(std::min(0.F, fall[lane])) : 0;
  Lanes rejected(random.uniform());
  add_scaled(rejected, acceptance, -1);
  put_back(start, chains, rejected);
  return acceptance;
}

/// Over two chains with opposite momenta. Their errors would cancel exactly in a Gaussian
/// posterior, and the adapted coordinates make it nearly one.
Matrix posterior_average(const Parameters& parameters, const Matrix& data, int code_size,
                         const std::function<Tile(const Latents&)>& of_sample,
                         const Progress& progress) {
  constexpr int kBurnIn = 8;
  constexpr int kSamples = 16;
  const PosteriorSource source(parameters);
  const auto encoder = [&](const Tile& /*patches*/, Posterior& posterior, const Chains& start) {
    Tile mean = make_tile(code_size);
    for (const float sign : {1.F, -1.F}) {
      Random random(0, "bilinear means");
      Matrix momenta = matched_momenta(kBurnIn + kSamples, posterior.dimension(), random);
      scale(momenta.values(), sign);
      Chains chains = start;
      Lanes step(0.1F);
      for (int i = 0; i < kBurnIn + kSamples; ++i) {
        progress.check();
        const Lanes acceptance = shared_transition(posterior, chains, step, source.leapfrog_steps(),
                                                   momenta.row(i), random);
        adapt_steps(step, acceptance, 0.8F, i < kBurnIn ? 0.6F : 0.05F);
        if (i < kBurnIn) continue;
        add_scaled(mean.values(), of_sample(posterior.latents(chains.position)).values(),
                   0.5F / kSamples);
      }
    }
    return mean;
  };
  return encode_tiles(source, data, code_size, progress, encoder);
}

Kinks kinks_of(const DirectFrame& frame) {
  const Parameters& model = frame.parameters;
  const ScaleKink kink = frame.scales->kink();
  if (kink == ScaleKink::none) return {};
  return {.first = model.c_size(),
          .count = model.d_size(),
          .nonnegative = kink == ScaleKink::at_boundary};
}

}  // namespace

Matrix posterior_modes(const Parameters& parameters, const Matrix& data, const Progress& progress) {
  const PosteriorSource source(parameters);
  const DirectFrame frame(parameters);
  const auto encoder = [&](const Tile& patches, Posterior& posterior, Chains& chains) {
    // (c, d) is ill-conditioned and has a false minimum wherever c = d = 0, so a short search in
    // the adapted coordinates chooses the start.
    if (source.adapted()) descend(posterior, chains, 20, 0.1F);
    DirectPosterior direct(frame);
    direct.observe(patches);
    Chains search(direct.dimension());
    Random unused(0, "");
    direct.place(posterior.latents(chains.position), search.position, unused);
    search.refresh(direct);
    descend(direct, search, 600, 0.05F, kinks_of(frame));
    return stacked(direct.latents(search.position));
  };
  return encode_tiles(source, data, parameters.c_size() + parameters.d_size(), progress, encoder);
}

Matrix posterior_means(const Parameters& parameters, const Matrix& data, const Progress& progress) {
  return posterior_average(parameters, data, parameters.c_size() + parameters.d_size(), stacked,
                           progress);
}

Matrix mean_coefficients(const Parameters& parameters, const Matrix& data,
                         const Progress& progress) {
  const auto of_sample = [&](const Latents& latents) { return coefficients(parameters, latents); };
  return posterior_average(parameters, data, parameters.features(), of_sample, progress);
}

Matrix mean_field_codes(const Parameters& parameters, const Matrix& data,
                        const Progress& progress) {
  const PosteriorSource source(parameters);
  if (!source.adapted()) {
    throw InputError("Variational features need Φ and ΘΘᵀ of full rank. Take means or modes.");
  }
  const int code_size = 2 * parameters.features() + parameters.d_size();
  const auto encoder = [&](const Tile& /*patches*/, Posterior& posterior, Chains& chains) {
    // The Jacobian of the adapted coordinates is the entropy of a factorial Gaussian over Θc, so
    // their energy is the bound.
    descend(posterior, chains, 60, 0.02F);
    const Latents latents = posterior.latents(chains.position);
    const Tile a = coefficients(parameters, latents);
    Tile negated = a;
    scale(negated.values(), -1);
    Tile parts = stack_rows(a, negated);
    for (float& value : parts.values()) value = std::max(0.F, value);
    return stack_rows(parts, latents.d);
  };
  return encode_tiles(source, data, code_size, progress, encoder);
}

}  // namespace patchscope::bilinear
