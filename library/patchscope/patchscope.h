#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

// Patchscope as a library. This is its only public header, and it needs only C++17.
// Everything here throws std::runtime_error, whose message names the cause.

namespace patchscope {

/// Row-major float32. A set of patches has one patch a row.
struct Array {
  int rows = 0;
  int cols = 0;
  std::vector<float> values;
};

class TrainedModel;

/// How far training has come.
struct TrainingStatus {
  std::int64_t iteration = 0;
  double seconds = 0;
  double budget_spent = 0;  ///< From 0 to 1.
  /// The model as it is now, or null while the data load. Copy it to keep it.
  const TrainedModel* model = nullptr;
};

/// What training should do next.
struct Steering {
  /// Ends training with the model as it is. While the data load there is none, and train() throws.
  bool stop = false;
  std::vector<std::string> settings;  ///< Each is KEY=VALUE, for a live setting.
};

/// As the options of `patchscope train`. With neither budget, the learner's usual number of steps.
struct Training {
  std::vector<std::filesystem::path> data;
  std::vector<std::filesystem::path> test_data;
  std::string preset;
  std::vector<std::string> settings;  ///< Each is KEY=VALUE.
  std::int64_t iterations = 0;
  double seconds = 0;  ///< Of training alone, after the data are loaded.
  /// If given, it is called about 20 times a second on the thread that called train(). What it
  /// throws ends training, and reaches the caller.
  std::function<Steering(const TrainingStatus&)> watch;
  /// Hears, on the same thread, of what does not end training: a file that was skipped, a scale
  /// that was guessed, a divergence that the run recovered from. Null drops these notes.
  std::function<void(const std::string&)> note = [](const std::string& message) {
    std::cerr << "patchscope: " << message << '\n';
  };
};

/// In nats per patch, in the whitened space.
struct HeldOutLikelihood {
  double mean = 0;
  double standard_error = 0;   ///< Over patches.
  double estimator_error = 0;  ///< 0 if the likelihood is exact.
  bool settled = false;        ///< Whether longer annealing and a cross-check bore it out.
};

/// A run, as a run file holds it. It never changes, so copies are cheap and any thread may use it.
class [[gnu::visibility("default")]] TrainedModel {
 public:
  /// Returns when the budget is spent or `watch` stops it. It uses every CPU that it is allowed.
  static TrainedModel train(const Training& training);
  static TrainedModel load(const std::filesystem::path& run_file);
  /// Refuses a file that exists, unless it holds this very run.
  void save(const std::filesystem::path& run_file) const;
  /// Replaces a file that exists, but never the run's data or a file that another program holds.
  void overwrite(const std::filesystem::path& run_file) const;

  std::string kind() const;
  /// By its name in the run file, such as "Phi". A vector comes as one row.
  Array parameter(const std::string& name) const;
  HeldOutLikelihood evaluate() const;

  /// From (N, D) pixels, as shares of full scale, to (N, L) whitened patches.
  Array whiten(const Array& pixels) const;
  /// From whitened patches to their (N, F) codes, neither pooled nor scaled. `encoding` is "mean",
  /// "mode", "variational" or "rectified"; by default, the run's `features.encoding`.
  Array features(const Array& whitened, const std::string& encoding = {}) const;
  /// Whitened patches drawn from the model.
  Array sample(int count, std::uint64_t seed = 0) const;

 private:
  struct State;
  explicit TrainedModel(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

}  // namespace patchscope
