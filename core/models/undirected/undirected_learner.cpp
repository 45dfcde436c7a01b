#include "core/models/undirected/undirected_learner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/models/undirected/contrast_ladder.h"
#include "core/models/undirected/free_chains.h"
#include "core/models/undirected/paired_chains.h"
#include "core/models/undirected/probability_flow.h"
#include "core/numeric/adam.h"
#include "core/numeric/parallel.h"

namespace patchscope {
namespace {

constexpr int kFastDefaultSteps = 12'000;
/// The late arrays start to learn at this fraction of the budget or this step, whichever is first.
constexpr double kFastHeldFraction = 0.1;
constexpr int kFastHeldSteps = 600;
/// The full rates find the filters, but they also swing the model between modes of orientation. So
/// after these steps they fall as 1 / step, to a floor that still follows a live change.
constexpr double kFastFullRateSteps = 2500;
constexpr double kFastMostSlowing = 3;
constexpr int kFastBurnInSteps = 300;
constexpr float kAdamMomentum = 0.9F;
constexpr double kAveragedFraction = 0.1;  ///< Of the steps so far.
constexpr double kMostAveragedSteps = 400;

constexpr int kPaperDefaultSteps = 60'000;
constexpr double kPaperHeldFraction = 0.3;
constexpr double kPaperHeldEpochs = 10;
constexpr double kPaperFullRateEpochs = 20;  ///< Then the rates fall as 1 / epoch.
constexpr float kPaperL1Decay = 0.001F / 128;

constexpr float kFastWeightDecay = 0.95F;
/// Adam's steps are already as long as the chains can follow, so fast weights take only a fraction.
constexpr float kFastWeightAdamGain = 0.1F;
constexpr float kCurveSmoothing = 0.9F;
constexpr float kCurveGain = 0.1F;

/// The optimiser's state for one array.
struct ArrayState {
  Adam adam;
  Matrix fast;  ///< Fast PCD's θ_fast.
  Matrix step;  ///< Scratch, in the array's coordinates.
};

struct Curve {
  const char* id;
  const char* title;
};
enum CurveIndex { kDataEnergy, kSampleEnergy, kRejection };
constexpr Curve kCurves[] = {{"free-energy", "Free energy of the data"},
                             {"sample-free-energy", "Free energy of the samples"},
                             {"rejection-rate", "Rejection rate"}};

class UndirectedLearner final : public Learner {
 public:
  UndirectedLearner(std::unique_ptr<const Architecture> architecture, const LearnerStart& start)
      : architecture_(std::move(architecture)),
        rules_(architecture_->rules()),
        settings_(start.settings),
        options_(settings_),
        seed_(start.seed),
        parameters_(start.model ? dynamic_cast<const UndirectedModel&>(*start.model).parameters()
                                : architecture_->initial(start.data->cols(), seed_)),
        average_(parameters_),
        strata_(start.data, contrasts(*start.data)) {
    for (std::size_t a = 0; a < rules_.size(); ++a) {
      if (options_.paper) rules_[a].coordinates = Coordinates::plain;
      ArrayState& array = arrays_.emplace_back();
      array.fast = Matrix(parameters_[a].rows(), parameters_[a].cols());
      pull_gradient(rules_[a].coordinates, parameters_[a], array.fast, array.step);
      array.adam.moments = Matrix(2, static_cast<int>(array.step.size()) + 1);
    }
    const auto model = architecture_->model(parameters_);
    const Matrix axes = model->contrast() ? model->contrast()->axes() : Matrix();
    tiles_.reserve(options_.tiles);
    for (int i = 0; i < options_.tiles; ++i) {
      tiles_.emplace_back(model->free_energy(), axes).gradient.resize(parameters_.size());
    }
    if (model->contrast()) {
      chains_.push_back(std::make_unique<PairedChains>(model->dimension(), options_.tiles));
    } else {
      chains_.push_back(std::make_unique<FreeChains>(model->dimension(), options_.tiles));
      chains_.push_back(std::make_unique<ContrastLadder>(strata_, options_.tiles, seed_));
    }
  }

  int step(const Step& step, const std::stop_token& stop) override {
    const Progress progress{stop};
    progress.check();
    plan_rates(step);
    NegativePhase& negative = negative_phase();
    move_chains(negative, step.iteration, progress);
    find_gradient();
    if (options_.rule == LearningRule::mpf) {
      follow_flow(step.cooling);
    } else {
      follow_gradient(step.cooling);
    }
    negative.commit(tiles_, options_);
    record_curves();
    apply_step(step);
    update_average(step.iteration);
    return options_.tiles * kLanes;
  }

  void configure(const Settings& settings) override {
    architecture_->steer(settings_, settings, parameters_);
    architecture_->steer(settings_, settings, average_);
    settings_ = settings;
    options_ = LearningOptions(settings);
  }

  ModelPtr model() const override { return architecture_->model(average_); }

  std::vector<Measure> measures() const override {
    std::vector<Measure> all;
    for (std::size_t i = 0; i < curves_.size(); ++i) {
      all.push_back({kCurves[i].id, kCurves[i].title, curves_[i]});
    }
    all.push_back({"step-size", "Leapfrog step size", negative_phase().step_size()});
    std::ranges::move(architecture_->measures(average_), std::back_inserter(all));
    return all;
  }

  std::vector<float> posterior_values() const override {
    constexpr int kPatchesPlotted = 256;
    Matrix patches(kPatchesPlotted, strata_.data().cols());
    for (int i = 0; i < patches.rows(); ++i) {
      std::ranges::copy(strata_.patch((i + 0.5) / patches.rows()), patches.row(i).begin());
    }
    return architecture_->model(average_)->unit_responses(patches);
  }

  std::int64_t settling_steps() const override {
    return options_.paper ? kPaperDefaultSteps : kFastDefaultSteps;
  }

  Record state() const override {
    Record state;
    for (std::size_t a = 0; a < rules_.size(); ++a) {
      if (parameters_[a].empty()) continue;
      state.matrices[rules_[a].name] = parameters_[a];
      state.matrices[rules_[a].name + "_average"] = average_[a];
      state.matrices[rules_[a].name + "_moments"] = arrays_[a].adam.moments;
      state.matrices[rules_[a].name + "_fast"] = arrays_[a].fast;
    }
    if (!curves_.empty()) state.vectors["curves"] = curves_;
    for (const auto& chains : chains_) chains->save(state);
    return state;
  }

  void restore(const Record& state) override {
    const auto read = [&](const std::string& name, Matrix& array) {
      array = state.matrix(name, array.rows(), array.cols());
    };
    for (std::size_t a = 0; a < rules_.size(); ++a) {
      if (parameters_[a].empty()) continue;
      read(rules_[a].name, parameters_[a]);
      // Version 0.1.0 kept no average.
      const std::string average = rules_[a].name + "_average";
      read(state.matrices.contains(average) ? average : rules_[a].name, average_[a]);
      read(rules_[a].name + "_moments", arrays_[a].adam.moments);
      read(rules_[a].name + "_fast", arrays_[a].fast);
    }
    curves_.clear();
    if (state.vectors.contains("curves")) curves_ = state.vector("curves", std::size(kCurves));
    for (const auto& chains : chains_) chains->restore(state);
  }

 private:
  std::vector<float> contrasts(const Matrix& data) const {
    const auto model = architecture_->model(parameters_);
    return model->contrast() ? model->contrast()->radii(data) : row_norms(data);
  }
  NegativePhase& negative_phase() const {
    return options_.paper || options_.rule == LearningRule::cd ? *chains_.front() : *chains_.back();
  }
  bool uses_fast_weights() const { return options_.rule == LearningRule::fast_pcd; }
  /// Holds the gradient, and then the step that is added to the parameters.
  Parameters& change() { return tiles_.front().gradient; }

  double epochs(const Step& step) const {
    return static_cast<double>(step.iteration) * options_.tiles * kLanes / strata_.data().rows();
  }
  bool filters_settled(const Step& step) const {
    if (!options_.paper) {
      return step.progress >= kFastHeldFraction || step.iteration >= kFastHeldSteps;
    }
    return epochs(step) >= kPaperHeldEpochs || step.progress >= kPaperHeldFraction;
  }

  /// What the rates are divided by, before cooling.
  double slowing(const Step& step) const {
    if (options_.paper) return std::max(1.0, epochs(step) / kPaperFullRateEpochs);
    return std::clamp(step.iteration / kFastFullRateSteps, 1.0, kFastMostSlowing);
  }

  /// Sets the rates before cooling, and sizes the gradients: a frozen array gets none.
  void plan_rates(const Step& step) {
    rates_.clear();
    for (std::size_t a = 0; a < rules_.size(); ++a) {
      const ArrayRule& rule = rules_[a];
      float rate = 0;
      if (!parameters_[a].empty() && (!rule.late || filters_settled(step))) {
        rate = (options_.paper ? rule.paper_rate : rule.adam_rate) / slowing(step);
        if (!options_.paper && step.iteration < kFastBurnInSteps) rate *= rule.early_gain;
        rate *= options_.rate * part_rate(settings_, rule.part);
      }
      rates_.push_back(rate);
      for (BatchTile& tile : tiles_) {
        if (rate == 0) tile.gradient[a] = Matrix();
        if (rate > 0 && tile.gradient[a].empty()) tile.gradient[a] = parameters_[a];
      }
    }
  }

  void move_chains(NegativePhase& negative, std::int64_t iteration, const Progress& progress) {
    if (uses_fast_weights()) {
      shifted_ = parameters_;
      for (std::size_t a = 0; a < rules_.size(); ++a) {
        if (rates_[a] == 0) continue;
        add_scaled(shifted_[a].values(), arrays_[a].fast.values());
        architecture_->constrain(a, parameters_[a], shifted_[a]);
      }
    }
    parallel_for(options_.tiles, [&](int index, int /*worker*/) {
      BatchTile& tile = tiles_[index];
      Random random(seed_, "undirected step", iteration, index);
      strata_.draw(index, options_.tiles, random, tile.patches.position);
      tile.sphere.project(tile.patches.position);
      tile.energy->bind(uses_fast_weights() ? shifted_ : parameters_);
      negative.move(index, tile, options_, iteration, random, progress);
    });
    negative.weigh(tiles_);
  }

  /// The gradient of the log-likelihood: ⟨∂F/∂θ⟩_model − ⟨∂F/∂θ⟩_data.
  void find_gradient() {
    parallel_for(options_.tiles, [&](int index, int /*worker*/) {
      BatchTile& tile = tiles_[index];
      for (Matrix& array : tile.gradient) array.fill(0);
      tile.energy->add_gradient(tile.samples.position, tile.weights, tile.gradient);
      if (uses_fast_weights()) tile.energy->bind(parameters_);
      tile.patches.refresh(*tile.energy);
      const Lanes weights(-1.F / (options_.tiles * kLanes));
      tile.energy->add_gradient(tile.patches.position, weights, tile.gradient);
    });
    gather_gradients(tiles_);
  }

  /// Turns an array's gradient, in its coordinates, into a step before cooling.
  void descend(int a, Matrix& gradient, float momentum) {
    if (options_.paper) return scale(gradient.values(), rates_[a]);
    arrays_[a].adam.to_step(gradient.values(), rates_[a], momentum);
  }

  void follow_gradient(float cooling) {
    parallel_for(static_cast<int>(rules_.size()), [&](int a, int /*worker*/) {
      if (rates_[a] == 0) return;
      ArrayState& array = arrays_[a];
      pull_gradient(rules_[a].coordinates, parameters_[a], change()[a], array.step);
      descend(a, array.step, kAdamMomentum);
      push_step(rules_[a].coordinates, parameters_[a], array.step, change()[a]);
      if (uses_fast_weights()) {
        // Fast weights are not cooled, so that the chains still mix when the rates are near 0.
        const float gain = options_.paper ? 1 : kFastWeightAdamGain;
        add_scaled(array.fast.values(), change()[a].values(), gain, kFastWeightDecay);
      }
      scale(change()[a].values(), cooling);
    });
  }

  void follow_flow(float cooling) {
    std::vector<FlowArray> flow(rules_.size());
    for (std::size_t a = 0; a < rules_.size(); ++a) {
      if (rates_[a] == 0) continue;
      auto& [coordinates, gains, step] = flow[a];
      coordinates = rules_[a].coordinates;
      pull_gradient(coordinates, parameters_[a], change()[a], gains);
      step = gains;
      descend(a, step, /*momentum=*/0);
      scale(step.values(), cooling);
      std::ranges::transform(step.values(), gains.values(), gains.data(),
                             [](float move, float slope) { return slope == 0 ? 0 : move / slope; });
    }
    minimise_probability_flow(parameters_, tiles_, options_.flow_iterations, flow);
    for (std::size_t a = 0; a < rules_.size(); ++a) {
      if (rates_[a] > 0) push_step(flow[a].coordinates, parameters_[a], flow[a].step, change()[a]);
    }
  }

  void apply_step(const Step& step) {
    const bool decaying = options_.paper && filters_settled(step);
    parallel_for(static_cast<int>(rules_.size()), [&](int a, int /*worker*/) {
      Matrix& moved = change()[a];
      if (moved.empty()) return;
      add_scaled(moved.values(), parameters_[a].values());
      if (decaying && rules_[a].decays) {
        const float decay = kPaperL1Decay * rates_[a] * step.cooling;
        for (float& value : moved.values()) value -= std::clamp(value, -decay, decay);
      }
      if (!all_finite(moved.values())) {
        throw Diverged(fmt::format("{} is no longer finite at iteration {}. Lower train.rate.",
                                   rules_[a].name, step.iteration));
      }
      architecture_->constrain(a, parameters_[a], moved);
      std::swap(parameters_[a], moved);
    });
  }

  /// The parameters oscillate around a good model, because the chains lag behind them. Their
  /// running mean is the model that users see.
  void update_average(std::int64_t iteration) {
    const double span =
        options_.paper ? 1 : std::clamp(iteration * kAveragedFraction, 1.0, kMostAveragedSteps);
    for (std::size_t a = 0; a < rules_.size(); ++a) {
      if (rates_[a] == 0) {
        parameters_[a] = average_[a];
        continue;
      }
      add_scaled(average_[a].values(), parameters_[a].values(), 1 / span, 1 - 1 / span);
      // The other arrays' constraints are convex, so that a mean keeps them.
      if (rules_[a].coordinates == Coordinates::filters) {
        architecture_->constrain(a, average_[a], average_[a]);
      }
    }
  }

  void record_curves() {
    std::array<float, std::size(kCurves)> now{};
    const Lanes even(1.F / (options_.tiles * kLanes));
    now[kRejection] = 1;
    for (const BatchTile& tile : tiles_) {
      now[kDataEnergy] += dot(tile.patches.energy, even);
      now[kSampleEnergy] += dot(tile.samples.energy, tile.weights);
      now[kRejection] -= dot(tile.acceptance, even);
    }
    if (!all_finite(now)) throw Diverged("The free energy is no longer finite. Lower train.rate.");
    if (curves_.empty()) curves_.assign(now.begin(), now.end());
    add_scaled(curves_, now, kCurveGain, kCurveSmoothing);
  }

  std::unique_ptr<const Architecture> architecture_;
  std::vector<ArrayRule> rules_;
  Settings settings_;
  LearningOptions options_;
  std::uint64_t seed_;

  Parameters parameters_;
  Parameters average_;
  ContrastStrata strata_;
  std::vector<ArrayState> arrays_;
  /// Those for the paper's learner and for CD are first, and those for the others last.
  std::vector<std::unique_ptr<NegativePhase>> chains_;
  std::vector<float> curves_;  ///< Running means of kCurves; empty before the first step.

  std::vector<float> rates_;
  Parameters shifted_;
  std::vector<BatchTile> tiles_;
};

}  // namespace

std::unique_ptr<Learner> start_undirected_learner(std::unique_ptr<const Architecture> architecture,
                                                  const LearnerStart& start) {
  if (!(norm(start.data->values()) > 0))
    throw InputError("All the patches are flat: nothing to learn.");
  return std::make_unique<UndirectedLearner>(std::move(architecture), start);
}

}  // namespace patchscope
