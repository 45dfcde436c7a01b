#include <atomic>
#include <functional>

#include "core/models/bilinear/inference/direct_posterior.h"
#include "core/models/bilinear/inference/inference.h"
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

Matrix posterior_average(const Parameters& parameters, const Matrix& data, int code_size,
                         const std::function<Tile(const Latents&)>& of_sample,
                         const Progress& progress) {
  constexpr int kBurnIn = 30;
  constexpr int kSamples = 100;
  const PosteriorSource source(parameters);
  const auto encoder = [&](const Tile& /*patches*/, Posterior& posterior, Chains& chains) {
    Random random(0, "bilinear means");
    Hmc hmc(posterior.dimension());
    Lanes step(0.1F);
    Tile mean = make_tile(code_size);
    for (int i = 0; i < kBurnIn + kSamples; ++i) {
      progress.check();
      const Lanes acceptance = hmc.transition(posterior, chains, jittered(step, random),
                                              source.leapfrog_steps(), random);
      adapt_steps(step, acceptance, 0.8F, i < kBurnIn ? 0.6F : 0.05F);
      if (i < kBurnIn) continue;
      add_scaled(mean.values(), of_sample(posterior.latents(chains.position)).values(),
                 1.F / kSamples);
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

}  // namespace patchscope::bilinear
