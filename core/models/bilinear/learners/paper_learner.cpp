#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "core/base/error.h"
#include "core/models/bilinear/inference/direct_posterior.h"
#include "core/models/bilinear/learners/learners.h"
#include "core/models/bilinear/learners/maximisation.h"
#include "core/models/bilinear/learners/patch_tiles.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "core/sampling/descent.h"
#include "core/sampling/langevin.h"

namespace patchscope::bilinear {
namespace {

/// The particles of every patch, with one row or entry for each tile.
struct Particles {
  std::vector<CompletedTile> tiles;
  Matrix momenta;
  Matrix steps;
};

struct LangevinWorker {
  explicit LangevinWorker(const DirectFrame& frame)
      : posterior(frame),
        chains(posterior.dimension()),
        start(chains),
        momentum(chains.position),
        langevin(posterior.dimension()) {}

  DirectPosterior posterior;
  Chains chains;
  Chains start;
  Tile momentum;
  Langevin langevin;
};

void add_hamiltonian(const Chains& chains, const Tile& momentum, float weight, Lanes& sum) {
  add_scaled(sum, chains.energy, weight);
  add_lane_dots(momentum.data(), momentum.data(), momentum.rows(), weight / 2, sum);
}

class PaperLearner final : public Learner {
 public:
  PaperLearner(const LearnerStart& start, LearnerState state)
      : state_(std::move(state)), seed_(start.seed) {
    const PatchTiles patches(start.data, options_.particles, seed_);
    particles_.tiles.resize(patches.count());
    parallel_for(patches.count(), [&](int index, int /*worker*/) {
      CompletedTile& tile = particles_.tiles[index];
      tile = {make_tile(parameters_.inputs()), draw_latents(parameters_, kLanes, seed_, index)};
      patches.load(index, tile.x);
    });
    particles_.momenta =
        Random(seed_, "bilinear momenta").normal_matrix(patches.count(), particle_size());
    particles_.steps = Matrix(patches.count(), kLanes, options_.step_size);
    moved_ = particles_;
  }

  int step(const Step& step, const std::stop_token& stop) override {
    const Progress progress{.stop = stop};
    const DirectFrame frame(parameters_);
    std::deque<LangevinWorker> workers;
    for (int i = 0; i < thread_count(); ++i) workers.emplace_back(frame);
    const int tiles = particles_.momenta.rows();
    parallel_for(tiles, [&](int tile, int worker) {
      progress.check();
      move(step.iteration, tile, workers[worker]);
    });
    // Parameters fitted to particles that do not yet explain their patches would collapse.
    if (burn_in_ == 0) parameters_ = maximise(parameters_, moved_.tiles, options_, progress);
    burn_in_ = std::max(0, burn_in_ - 1);
    std::swap(particles_, moved_);
    return tiles * kLanes;
  }

  void configure(const Settings& settings) override {
    const PriorPtr before = parameters_.prior;
    state_.configure(settings);
    if (parameters_.prior->name() == before->name()) return;
    burn_in_ = kBurnInSteps;
    if (!before->traits().is_signed) return;
    // Under Ψ = I, moving a sign from d to c keeps the reconstruction.
    for (auto& [x, latents] : particles_.tiles) {
      const std::span<float> c = latents.c.values();
      const std::span<float> d = latents.d.values();
      for (std::size_t i = 0; i < d.size(); ++i) {
        if (d[i] < 0 && c.size() == d.size()) c[i] = -c[i];
        d[i] = std::abs(d[i]);
      }
    }
  }

  ModelPtr model() const override { return state_.model(); }

  std::vector<float> posterior_values() const override {
    const Matrix values = parameters_.prior->plotted_values(particles_.tiles.front().latents.d);
    return {values.values().begin(), values.values().end()};
  }

  std::int64_t settling_steps() const override { return 40000; }

  Record state() const override {
    Record state;
    Matrix& particles = state.matrices["particles"] =
        Matrix(particles_.momenta.rows(), particle_size());
    for (int tile = 0; tile < particles.rows(); ++tile) {
      std::ranges::copy(stacked(particles_.tiles[tile].latents).values(),
                        particles.row(tile).begin());
    }
    state.matrices["momenta"] = particles_.momenta;
    state.matrices["steps"] = particles_.steps;
    state.attributes.set("burn_in", burn_in_);
    state_.store(state);
    return state;
  }

  void restore(const Record& state) override {
    const int tiles = particles_.momenta.rows();
    state_.restore(state);
    const Matrix& particles = state.matrix("particles", tiles, particle_size());
    for (int tile = 0; tile < tiles; ++tile) {
      auto& [c, d] = particles_.tiles[tile].latents;
      std::ranges::copy(particles.row(tile).first(c.size()), c.data());
      std::ranges::copy(particles.row(tile).last(d.size()), d.data());
    }
    particles_.momenta = state.matrix("momenta", tiles, particle_size());
    particles_.steps = state.matrix("steps", tiles, kLanes);
    burn_in_ = static_cast<int>(
        std::clamp<std::int64_t>(state.attributes.integer("burn_in"), 0, kBurnInSteps));
  }

 private:
  static constexpr int kBurnInSteps = 10;

  int particle_size() const { return (parameters_.c_size() + parameters_.d_size()) * kLanes; }

  void move(std::int64_t iteration, int tile, LangevinWorker& worker) {
    auto& [posterior, chains, start, momentum, langevin] = worker;
    Random random(seed_, "bilinear Langevin", iteration, tile);
    posterior.observe(particles_.tiles[tile].x);
    posterior.place(particles_.tiles[tile].latents, chains.position, random);
    chains.refresh(posterior);
    // A particle that fell freely to its patch would stay hot for a hundred steps.
    if (burn_in_ == kBurnInSteps) descend(posterior, chains, 40, 1 / parameters_.sigma);
    start = chains;
    std::ranges::transform(particles_.momenta.row(tile), momentum.data(),
                           [](float p) { return std::clamp(p, -5.F, 5.F); });
    Lanes step;
    for (int lane = 0; lane < kLanes; ++lane) {
      step[lane] = std::min(options_.step_size, 1.02F * particles_.steps(tile, lane));
    }
    Lanes rise;
    add_hamiltonian(chains, momentum, -1, rise);
    langevin.run(posterior, chains, momentum, step, options_.langevin_steps, random);
    add_hamiltonian(chains, momentum, 1, rise);

    // With no Metropolis test, a step too long for a high-contrast patch throws its particle off.
    // Such a particle goes back and shortens its step. The refreshment alone changes the energy far
    // less.
    const float renewed = std::min(1.F, options_.step_size * options_.langevin_steps);
    const float limit = 3 + 4 * std::sqrt(renewed * posterior.dimension());
    Lanes thrown;
    for (int lane = 0; lane < kLanes; ++lane) {
      if (std::abs(rise[lane]) < limit) continue;
      thrown[lane] = 1;
      step[lane] = std::max(step[lane] / 2, 1e-6F);
      for (int i = 0; i < momentum.rows(); ++i) momentum(i, lane) = random.normal();
    }
    put_back(start, chains, thrown);
    moved_.tiles[tile].latents = posterior.latents(chains.position);
    std::ranges::copy(momentum.values(), moved_.momenta.row(tile).begin());
    std::ranges::copy(step, moved_.steps.row(tile).begin());
  }

  LearnerState state_;
  const Options& options_ = state_.options;
  Parameters& parameters_ = state_.parameters;
  std::uint64_t seed_;
  Particles particles_;
  Particles moved_;  ///< Takes the place of `particles_` once a step can no longer be cancelled.
  int burn_in_ = kBurnInSteps;
};

}  // namespace

std::unique_ptr<Learner> make_paper_learner(const LearnerStart& start, LearnerState state) {
  return std::make_unique<PaperLearner>(start, std::move(state));
}

}  // namespace patchscope::bilinear
