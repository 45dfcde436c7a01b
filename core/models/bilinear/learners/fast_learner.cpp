#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <optional>
#include <utility>

#include "core/base/error.h"
#include "core/models/bilinear/inference/adapted_posterior.h"
#include "core/models/bilinear/inference/sparse_coding.h"
#include "core/models/bilinear/learners/batch_update.h"
#include "core/models/bilinear/learners/initial_parameters.h"
#include "core/models/bilinear/learners/learners.h"
#include "core/models/bilinear/learners/patch_tiles.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

/// The step sizes begin here, and adapt toward this acceptance at these speeds.
constexpr float kFirstStepSize = 0.15F;
constexpr float kAcceptance = 0.75F;
constexpr float kBurnInAdaptation = 0.8F;
constexpr float kAdaptation = 0.2F;
/// The transitions at a particle's first visit, and after a change of prior.
constexpr int kBurnIn = 6;
/// The transitions when a particle moves on to another patch. Its bias would not fade as that of a
/// first visit does, and with kBurnIn it carries ΘΘᵀ toward a singular matrix in a long run.
constexpr int kBurnInAfterMove = 24;
/// How long a particle stays with one patch if others are waiting. A shorter stay spends more on
/// burn-in.
constexpr int kVisitsPerPatch = 96;

/// What a tile of particles needs at its next visit. The state stores these as numbers.
enum class Need { nothing, burn_in, start };

class FastLearner final : public Learner {
 public:
  FastLearner(const LearnerStart& start, LearnerState state)
      : state_(std::move(state)),
        seed_(start.seed),
        frame_(parameters_),
        patches_(start.data, start.data->rows(), start.seed),
        particles_(std::min(patches_.count(), tile_count(options_.particles)),
                   AdaptedPosterior(frame_).dimension() * kLanes),
        steps_(pool_size(), kLanes),
        needs_(pool_size(), static_cast<float>(Need::start)),
        sparse_coding_(!start.model) {}

  int step(const Step& step, const std::stop_token& stop) override {
    if (sparse_coding_) {
      const float left = sparse_coding_left(step);
      if (left > 0) return code_sparsely(2 * left * step.cooling, stop);
    }
    const int count = std::min(tile_count(options_.batch_size), pool_size());
    visits_.resize(count);
    if (samples_.count() != count * kLanes) samples_ = PosteriorSamples(parameters_, count);
    while (std::ssize(workers_) < thread_count()) workers_.emplace_back(frame_);
    const Rates rates = rates_at(step);
    // A copy, since a cancelled step must change nothing.
    std::optional<Parameters> coupled;
    if (sparse_coding_ && parameters_.features() < parameters_.inputs() && rates.phi > 0 &&
        rates.theta > 0) {
      move_covariance_to_theta(coupled.emplace(parameters_));
    }
    frame_ = AdaptedFrame(coupled ? *coupled : parameters_);

    parallel_for(count, [&](int slot, int worker) {
      if (stop.stop_requested()) throw Cancelled();
      visits_[slot].tile = (next_ + slot) % pool_size();
      visits_[slot].pass = pass_ + (next_ + slot) / pool_size();
      visit(step, slot, workers_[worker]);
    });
    sparse_coding_ = false;
    if (coupled) parameters_ = std::move(*coupled);
    parallel_for(count, [&](int slot, int /*worker*/) { keep(visits_[slot]); });
    pass_ += (next_ + count) / pool_size();
    next_ = (next_ + count) % pool_size();

    update_.apply(samples_, frame_, rates, parameters_);
    if (rates.psi > 0 && state_.equal_groups()) equalise_groups(parameters_.psi);
    if (!options_.frozen.theta) renormalise(parameters_, rates.phi > 0, rates.psi > 0);
    if (rates.theta > 0 && state_.equal_groups() && frame_.basis.missing() > 0) {
      raise_weak_features(parameters_);
    }
    return count * kLanes;
  }

  void configure(const Settings& settings) override {
    const bool was_signed = parameters_.prior->traits().is_signed;
    if (!state_.configure(settings)) return;
    // Loading a particle takes |d|, so only a move to a signed prior leaves the signs to draw.
    const bool needs_signs = parameters_.prior->traits().is_signed && !was_signed;
    const auto need = static_cast<float>(needs_signs ? Need::start : Need::burn_in);
    for (float& value : needs_) value = std::max(value, need);
  }

  ModelPtr model() const override { return state_.model(); }

  std::vector<Measure> measures() const override {
    if (visits_.empty()) return {};
    const double weight = 1.0 / static_cast<double>(visits_.size() * kLanes);
    double rejected = 1;
    double step = 0;
    for (const Visit& visit : visits_) {
      rejected -= weight * std::accumulate(visit.acceptance.begin(), visit.acceptance.end(), 0.0);
      step += weight * std::accumulate(visit.step.begin(), visit.step.end(), 0.0);
    }
    std::vector<Measure> result = {{"rejection-rate", "Rejection rate", rejected},
                                   {"step-size", "Step size", step}};
    if (options_.learn_sigma) result.push_back({"sigma", "Noise σ", parameters_.sigma});
    return result;
  }

  std::vector<float> posterior_values() const override {
    constexpr std::size_t kWanted = 8192;
    if (visits_.empty()) return {};
    const Matrix all = options_.linear ? samples_.a : parameters_.prior->plotted_values(samples_.d);
    // An odd stride reaches every patch.
    const std::size_t stride = 1 + all.size() / kWanted / 2 * 2;
    std::vector<float> values;
    for (std::size_t i = 0; i < all.size(); i += stride) values.push_back(all.values()[i]);
    return values;
  }

  std::int64_t settling_steps() const override { return 8000; }

  Record state() const override {
    Record state{.vectors = {{"needs", needs_}}};
    state.matrices["particles"] = particles_;
    state.matrices["steps"] = steps_;
    state.attributes.set("next", next_).set("pass", pass_).set("sparse_coding", sparse_coding_);
    state_.store(state);
    update_.store(state);
    return state;
  }

  void restore(const Record& state) override {
    state_.restore(state);
    update_.restore(state);
    // A state of version 0.1 has a particle for every patch, and no count of passes.
    const bool counts_passes = state.attributes.contains("pass");
    particles_ = state.matrix("particles", counts_passes ? Record::kAny : patches_.count(),
                              particles_.cols());
    if (pool_size() < 1 || pool_size() > patches_.count()) {
      throw InputError("Its particles are not those of these patches.");
    }
    steps_ = state.matrix("steps", pool_size(), kLanes);
    needs_ = state.vector("needs", pool_size());
    pass_ = counts_passes ? std::max<std::int64_t>(0, state.attributes.integer("pass")) : 0;
    next_ = static_cast<int>(
        std::clamp<std::int64_t>(state.attributes.integer("next"), 0, pool_size() - 1));
    sparse_coding_ =
        state.attributes.contains("sparse_coding") && state.attributes.flag("sparse_coding");
    visits_.clear();
  }

 private:
  struct Worker {
    explicit Worker(const AdaptedFrame& frame)
        : posterior(frame),
          patches(make_tile(frame.basis.phi.rows())),
          chains(posterior.dimension()),
          hmc(posterior.dimension()) {}

    AdaptedPosterior posterior;
    Tile patches;
    Chains chains;
    Hmc hmc;
  };

  /// A tile's new state, which is kept only once the whole batch has come through.
  struct Visit {
    int tile = 0;  ///< Of the pool of particles.
    std::int64_t pass = 0;
    Tile particle;
    Lanes step;
    Lanes acceptance;
  };

  int pool_size() const { return particles_.rows(); }

  /// The tile of patches that a tile of particles explains in a pass. With more patches than
  /// particles, a few tiles move on to fresh patches in each pass.
  int patches_of(int tile, std::int64_t pass) const {
    const std::int64_t moves = (pass + tile % kVisitsPerPatch) / kVisitsPerPatch;
    return (tile + moves * pool_size()) % patches_.count();
  }

  /// The fraction that is left of a new model's first stage. Random features sum to nearly a
  /// Gaussian, where the likelihood has little slope toward better ones. Sparse coding has a steep
  /// one.
  float sparse_coding_left(const Step& step) const {
    constexpr float kSteps = 120;
    constexpr float kMostProgress = 0.4F;
    if (options_.frozen.phi) return 0;
    return 1 - std::max(static_cast<float>(step.iteration) / kSteps, step.progress / kMostProgress);
  }

  int code_sparsely(float rate, const std::stop_token& stop) {
    constexpr int kTiles = 16;
    const int count = std::min(kTiles, patches_.count());
    std::vector<Tile> batch(count, make_tile(parameters_.inputs()));
    for (int i = 0; i < count; ++i) patches_.load((next_ + i) % patches_.count(), batch[i]);
    // Θ's rows hold the features' amplitudes.
    std::vector<float> amplitudes = row_norms(parameters_.theta);
    Matrix basis = parameters_.phi;
    scale_columns(basis, amplitudes);
    parameters_.phi = sparser_basis(basis, batch, rate, stop);
    for (float& value : amplitudes) value = 1 / value;
    scale_columns(parameters_.phi, amplitudes);
    if (!options_.frozen.theta) renormalise(parameters_, true, false);
    next_ = (next_ + count) % pool_size();
    return count * kLanes;
  }

  void visit(const Step& step, int slot, Worker& worker) {
    Visit& visit = visits_[slot];
    auto& [posterior, patches, chains, hmc] = worker;
    Random random(seed_, "bilinear visit", step.iteration, visit.tile);
    const int explained = patches_of(visit.tile, visit.pass);
    patches_.load(explained, patches);
    posterior.observe(patches);
    const bool fresh = visit.pass > 0 && explained != patches_of(visit.tile, visit.pass - 1);
    const float need = fresh ? static_cast<float>(Need::start) : needs_[visit.tile];
    if (need == static_cast<float>(Need::start)) {
      start_particles(worker, random);
      visit.step.fill(kFirstStepSize);
    } else {
      std::ranges::copy(particles_.row(visit.tile), chains.position.data());
      std::ranges::copy(steps_.row(visit.tile), visit.step.begin());
      posterior.from_stored(chains.position);
    }
    chains.refresh(posterior);
    const bool settled = need == static_cast<float>(Need::nothing);
    // A step that follows its particle's past biases the samples a little, so it cools too.
    const float adaptation = kAdaptation * std::min(1.F, 0.2F + step.cooling);
    const int burn_in = fresh ? kBurnInAfterMove : kBurnIn;
    for (int i = 0; i < (settled ? 1 : burn_in); ++i) {
      visit.acceptance = hmc.transition(posterior, chains, jittered(visit.step, random),
                                        options_.leapfrog_steps, random);
      adapt_steps(visit.step, visit.acceptance, kAcceptance,
                  settled ? adaptation : kBurnInAdaptation);
      posterior.jump(chains, random);
    }
    posterior.to_stored(chains.position, samples_, slot);
    visit.particle = chains.position;
  }

  void start_particles(Worker& worker, Random& random) const {
    Tile& position = worker.chains.position;
    worker.posterior.guess(position);
    // A chain that starts at the mode loses energy so fast that its proposals are rejected.
    Tile noise = make_tile(position.rows());
    const bool is_signed = parameters_.prior->traits().is_signed;
    if (is_signed) {
      worker.posterior.draw(noise, random);
    } else {
      random.fill_normal(noise.values());
    }
    const std::vector<float> sizes = group_sizes(parameters_.psi);
    for (int k = 0; k < parameters_.d_size(); ++k) {
      // A signed d that the patch says little about would stick at the prior's kink.
      if (is_signed && sizes[k] < 0.5F) continue;
      const int row = parameters_.features() + k;
      for (int lane = 0; lane < kLanes; ++lane) {
        float& w = noise(row, lane);
        w = is_signed ? std::copysign(position(row, lane), w) : position(row, lane) + 0.5F * w;
      }
    }
    position = noise;
  }

  void keep(const Visit& visit) {
    std::ranges::copy(visit.particle.values(), particles_.row(visit.tile).begin());
    std::ranges::copy(visit.step, steps_.row(visit.tile).begin());
    needs_[visit.tile] = static_cast<float>(Need::nothing);
  }

  Rates rates_at(const Step& step) const {
    const Frozen& frozen = options_.frozen;
    const bool held = step.progress < options_.hold && !frozen.phi;
    const auto rate = [&](bool learns, float warm) { return learns ? warm * step.cooling : 0; };
    return {.phi = rate(!frozen.phi, options_.phi_rate),
            .psi = rate(!frozen.psi && !held, options_.psi_rate),
            .theta = rate(!frozen.theta && !held, options_.theta_rate),
            .prior = rate(true, parameters_.prior->learning_rate()),
            .sigma = rate(options_.learn_sigma && !held, options_.phi_rate),
            .signed_psi = options_.signed_groups};
  }

  LearnerState state_;
  const Options& options_ = state_.options;
  Parameters& parameters_ = state_.parameters;
  std::uint64_t seed_;
  AdaptedFrame frame_;
  BatchUpdate update_;

  PatchTiles patches_;
  // The pool: one row, or entry, for each tile of particles.
  Matrix particles_;
  Matrix steps_;
  std::vector<float> needs_;
  int next_ = 0;
  std::int64_t pass_ = 0;
  bool sparse_coding_;

  std::deque<Worker> workers_;
  std::vector<Visit> visits_;
  PosteriorSamples samples_;
};

}  // namespace

std::unique_ptr<Learner> make_fast_learner(const LearnerStart& start, LearnerState state) {
  try {
    return std::make_unique<FastLearner>(start, std::move(state));
  } catch (const Diverged&) {
    throw InputError(
        "The fast learner needs Φ and ΘΘᵀ of full rank. Set train.learner to paper for this "
        "model.");
  }
}

}  // namespace patchscope::bilinear
