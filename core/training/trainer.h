#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "core/training/fit_check.h"
#include "core/training/planner.h"
#include "core/training/trainable.h"

namespace patchscope {

/// A new learner for these settings, from `model` if one is given. Throws InputError.
std::unique_ptr<Learner> start_learner(const Settings& settings, const Trainable& on,
                                       ModelPtr model = nullptr);

/// What became of a divergence.
struct Divergence {
  std::string message;
  bool hopeless = false;  ///< Going back has not helped, time after time.
};

/// Steps a learner by its schedule, and keeps the run's log, history and curves. It has no thread
/// of its own: one thread uses it at a time.
class Trainer {
 public:
  using StartLearner = decltype(&start_learner);

  /// Goes on exactly from the run's checkpoint. With none, it goes on from the model with new
  /// particles, or begins anew. Throws InputError.
  explicit Trainer(const Trainable& start, StartLearner start_with = start_learner);

  void aim(const Budget& budget);
  bool done() const { return learner_->finished() || planner_.spent(now_); }
  double budget_spent() const { return learner_->finished() ? 1 : planner_.share_spent(now_); }

  /// Time spent between two steps counts as training, unless this is called before the second.
  void start_clock() { clock_ = Clock::now(); }
  /// After a divergence, the run is at its last good state. Throws Cancelled, with nothing changed.
  std::optional<Divergence> step(const std::stop_token& stop);
  /// The value must have been checked.
  void change(const std::string& key, const Value& value);

  /// Brought up to date. It has no checkpoint.
  const Run& run();
  std::shared_ptr<const Record> checkpoint() const;

 private:
  using Clock = std::chrono::steady_clock;

  /// A state to go back to.
  struct RestorePoint {
    std::int64_t iteration = 0;
    std::size_t changes = 0;
    Settings settings;
    Record state;
  };

  void count_time(int patches);
  void record_step();
  bool restore_point_is_due() const;
  RestorePoint restore_point() const;
  Divergence go_back(const std::string& cause);

  Run run_;
  Settings settings_;
  std::shared_ptr<const Matrix> data_;
  StartLearner start_with_;
  std::unique_ptr<Learner> learner_;
  Position now_;
  Planner planner_;
  bool stepped_ = false;
  bool stale_ = false;  ///< Whether `run_.latest` lags.

  Clock::time_point clock_ = Clock::now();
  double recent_patches_ = 0;
  double recent_seconds_ = 0;

  // A state can be finite and already doomed, so it counts as good only once training has gone on
  // from it for a while.
  std::optional<RestorePoint> good_;
  std::optional<RestorePoint> on_trial_;
  int divergences_ = 0;
  FitCheck fit_;
};

}  // namespace patchscope
