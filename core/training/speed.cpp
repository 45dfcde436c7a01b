#include "core/training/speed.h"

#include <chrono>
#include <deque>
#include <numeric>

#include "core/models/bilinear/directed_model.h"
#include "core/models/bilinear/inference/direct_posterior.h"
#include "core/models/bilinear/learners/options.h"
#include "core/models/family.h"
#include "core/models/field/langevin_loop.h"
#include "core/models/mcrbm/leapfrog_loop.h"
#include "core/numeric/parallel.h"
#include "core/numeric/peak.h"
#include "core/sampling/langevin.h"

namespace patchscope {
namespace {

constexpr int kLoopSize = 100;
constexpr double kFlopsPerProduct = 2.0 * kLoopSize * kLoopSize;

/// What `work` returns, summed, per second.
double rate_of(double seconds, const Progress& progress, const std::function<double()>& work) {
  using Clock = std::chrono::steady_clock;
  work();
  const Clock::time_point start = Clock::now();
  double done = 0;
  double elapsed = 0;
  while (elapsed < seconds) {
    progress.report(elapsed / seconds);
    done += work();
    elapsed = std::chrono::duration<double>(Clock::now() - start).count();
  }
  return done / elapsed;
}

double peak_rate(double seconds, const Progress& progress) {
  std::vector<double> flops(32 * static_cast<std::size_t>(thread_count()));
  return rate_of(seconds, progress, [&] {
    parallel_for(static_cast<int>(flops.size()),
                 [&](int i, int /*worker*/) { flops[i] = run_multiply_adds(); });
    return std::accumulate(flops.begin(), flops.end(), 0.0);
  });
}

bilinear::Parameters made_bilinear() {
  Random random(0, "speed");
  const auto dense = [&] { return random.normal_matrix(kLoopSize, kLoopSize, 0.1F); };
  return {dense(), dense(), dense(), 0.1F, bilinear::prior_type("exponential").load({}, 0)};
}

struct LangevinTile {
  LangevinTile(const bilinear::DirectFrame& frame, int index)
      : posterior(frame),
        chains(2 * kLoopSize),
        momentum(chains.position),
        langevin(2 * kLoopSize),
        random(0, "speed", 0, index) {
    const bilinear::Latents latents = draw_latents(frame.parameters, kLanes, 0, index);
    posterior.observe(draw_patches(frame.parameters, latents, 0, index));
    posterior.place(latents, chains.position, random);
    chains.refresh(posterior);
  }

  bilinear::DirectPosterior posterior;
  Chains chains;
  Tile momentum;
  Langevin langevin;
  Random random;
};

Throughput bilinear_rate(double seconds, const Progress& progress) {
  constexpr int kSteps = 10;
  const bilinear::DirectFrame frame(made_bilinear());
  std::deque<LangevinTile> tiles;
  for (int i = 0; i < thread_count(); ++i) tiles.emplace_back(frame, i);
  const int visits = 32 * thread_count();
  const double steps = rate_of(seconds, progress, [&] {
    parallel_for(visits, [&](int /*index*/, int worker) {
      auto& [posterior, chains, momentum, langevin, random] = tiles[worker];
      langevin.run(posterior, chains, momentum, Lanes(0.002F), kSteps, random);
    });
    return visits * kLanes * kSteps;
  });
  // ΦᵀΦ stands for two products, except in the last step.
  return {steps, steps * (5 + 1.0 / kSteps) * kFlopsPerProduct};
}

Throughput learner_rate(double seconds, const Progress& progress) {
  constexpr int kPatches = 16384;
  const Settings settings = default_settings(bilinear::bilinear_settings());
  const auto data =
      std::make_shared<Matrix>(make_bilinear_model(made_bilinear())->sample(kPatches, 0));
  const std::unique_ptr<Learner> learner = family("bilinear").start({settings, data});
  Step step{.progress = 1};
  const auto work = [&] {
    ++step.iteration;
    return learner->step(step, progress.stop);
  };
  // The first visit to a patch is a burn-in.
  for (int visited = 0; visited < kPatches;) visited += work();
  const double patches = rate_of(seconds, progress, work);
  // Six products a gradient; two to load a particle, and nine for the sufficient statistics.
  const auto gradients = static_cast<double>(settings.integer("train.leapfrog_steps") + 1);
  return {patches, patches * (6 * gradients + 11) * kFlopsPerProduct};
}

}  // namespace

Speed measure_speed(double seconds, const Progress& progress) {
  Speed speed;
  speed.peak_flops_per_second = peak_rate(seconds, progress.part(0, 0.2));
  speed.bilinear = bilinear_rate(seconds, progress.part(0.2, 0.4));
  McrbmLeapfrogLoop loop;
  const double steps = rate_of(seconds, progress.part(0.4, 0.6), [&] { return loop.run(); });
  speed.mcrbm = {steps, steps * McrbmLeapfrogLoop::kFlopsPerStep};
  field::LangevinLoop chains;
  const double pixels = rate_of(seconds, progress.part(0.6, 0.8), [&] { return chains.run(); });
  speed.field = {pixels, pixels * field::LangevinLoop::kFlopsPerStep};
  speed.learner = learner_rate(seconds, progress.part(0.8, 1));
  return speed;
}

}  // namespace patchscope
