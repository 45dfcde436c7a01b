#include "library/patchscope/patchscope.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "core/analysis/features/patch_coder.h"
#include "core/config/schema.h"
#include "core/experiment/blocking_experiment.h"
#include "core/models/capabilities.h"
#include "core/numeric/vector_math.h"
#include "core/run/applied.h"
#include "core/run/contender.h"
#include "core/storage/run_writer.h"

namespace patchscope {
namespace {

Array array_of(const Matrix& matrix) {
  return {matrix.rows(), matrix.cols(), {matrix.values().begin(), matrix.values().end()}};
}

Matrix matrix_of(const Array& array, int cols) {
  if (array.cols != cols || array.rows < 1 ||
      std::ssize(array.values) != std::int64_t{array.rows} * cols) {
    throw InputError(fmt::format("The array should be (N, {}), but is ({}, {}) with {} values.",
                                 cols, array.rows, array.cols, array.values.size()));
  }
  if (!all_finite(array.values)) throw InputError("The array holds NaN or infinite values.");
  return {array.rows, cols, array.values};
}

constexpr std::chrono::milliseconds kWatchInterval{50};

/// Loads on another thread, so that the caller's can watch. Settings that it asks for meanwhile are
/// added to `changes`.
Trainable load_watched(const Settings& settings, const Training& training,
                       std::vector<std::string>& changes) {
  std::packaged_task<Trainable(std::stop_token)> load([&](const std::stop_token& stop) {
    return new_run(settings, {training.data, training.test_data}, Progress{stop});
  });
  std::future<Trainable> loaded = load.get_future();
  const std::jthread loader(std::move(load));
  while (training.watch && loaded.wait_for(kWatchInterval) != std::future_status::ready) {
    const Steering steering = training.watch({});
    if (steering.stop) throw Cancelled();
    changes.insert(changes.end(), steering.settings.begin(), steering.settings.end());
  }
  return loaded.get();
}

void steer(Experiment& experiment, const std::vector<std::string>& assignments) {
  const Layer changes = assignment_layer(assignments);
  for (const auto& [key, value] : changes.values.values) experiment.steer(key, value);
}

}  // namespace

struct TrainedModel::State {
  Run run;
};

TrainedModel::TrainedModel(std::shared_ptr<const State> state) : state_(std::move(state)) {}

TrainedModel TrainedModel::train(const Training& training) {
  if (training.iterations < 0 || !(training.seconds >= 0) ||
      (training.iterations > 0 && training.seconds > 0)) {
    throw InputError("Give a positive number of iterations or of seconds, but not both.");
  }
  const Settings settings =
      resolve({preset_layer(training.preset), assignment_layer(training.settings)});
  // The bundled photographs lie beside Patchscope's program, not the caller's.
  if (training.data.empty() && settings.text("data.source") == "files") {
    throw InputError("Name some data to train on.");
  }
  std::vector<std::string> early_changes;
  Trainable start = load_watched(settings, training, early_changes);
  if (training.note) std::ranges::for_each(start.notes, std::cref(training.note));
  BlockingExperiment experiment(std::move(start),
                                {.snapshot_seconds = training.watch ? 0.05 : 1, .side_share = 0},
                                training.note);
  steer(experiment, early_changes);
  experiment.train_while({training.iterations, training.seconds, true}, [&] {
    if (!training.watch) return true;
    const Snapshot& latest = *experiment.run().latest;
    const TrainedModel model(std::make_shared<State>(State{experiment.run()}));
    const Steering steering =
        training.watch({latest.iteration, latest.seconds, experiment.budget_spent(), &model});
    steer(experiment, steering.settings);
    return !steering.stop;
  });
  if (experiment.failure()) throw std::runtime_error(*experiment.failure());
  return TrainedModel(std::make_shared<State>(State{experiment.checkpointed()}));
}

TrainedModel TrainedModel::load(const std::filesystem::path& run_file) {
  return TrainedModel(std::make_shared<State>(State{load_run(run_file)}));
}

void TrainedModel::save(const std::filesystem::path& run_file) const {
  try {
    save_run(run_file, state_->run);
  } catch (const FileExists& error) {
    throw InputError(
        fmt::format("{} Choose another name, or call overwrite() to replace it.", error.what()));
  }
}

void TrainedModel::overwrite(const std::filesystem::path& run_file) const {
  save_run(run_file, state_->run, Existing::overwrite);
}

std::string TrainedModel::kind() const { return state_->run.model().kind(); }

Array TrainedModel::parameter(const std::string& name) const {
  const Record record = state_->run.model().record();
  if (!record.vectors.contains(name)) return array_of(record.matrix(name));
  const std::vector<float>& vector = record.vector(name);
  return {1, static_cast<int>(vector.size()), vector};
}

HeldOutLikelihood TrainedModel::evaluate() const {
  const Evaluation found = patchscope::evaluate(state_->run);
  return {found.log_likelihood, found.standard_error, found.estimator_error, found.settled};
}

Array TrainedModel::whiten(const Array& pixels) const {
  const Preprocess& preprocess = *state_->run.preprocess;
  return array_of(preprocess.apply(matrix_of(pixels, preprocess.shape.size())));
}

Array TrainedModel::features(const Array& whitened, const std::string& encoding) const {
  const Run& run = state_->run;
  Settings settings = run.settings();
  if (!encoding.empty()) settings.set("features.encoding", encoding);
  const PatchCoder coder(feature_map(run, FeatureOptions(settings)));
  return array_of(coder.encode(matrix_of(whitened, run.model().dimension())));
}

Array TrainedModel::sample(int count, std::uint64_t seed) const {
  if (count < 1) throw InputError("Ask for at least one sample.");
  return array_of(state_->run.model().sample(count, seed));
}

}  // namespace patchscope
