#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>

#include "core/training/runner.h"

namespace patchscope {

/// The run as its threads share it: the latest state wins, and no event is lost. Any thread may
/// use it, and none holds the lock for longer than it takes to copy a Run.
class Journal {
 public:
  /// A snapshot, and which line of training it belongs to. A reset or a rollback starts another.
  struct Subject {
    SnapshotPtr snapshot;
    int lineage = 0;
  };

  Journal(Run run, bool scored);

  /// Takes what a Trainer keeps: the latest snapshot, the history, the curves and the logs.
  void publish(const Run& trained, double budget_spent);
  /// The same, after the trainer went back or began anew.
  void publish_restart(const Run& trained, double budget_spent);
  void set_training(bool training);
  bool training() const;
  void edit(const std::function<void(Run&)>& change);
  void send(Event event);

  Run run() const;
  /// Grows with each change that is worth saving.
  std::uint64_t edition() const;
  Update poll(Run& run);
  void wait_for_event(std::chrono::milliseconds limit);

  /// The latest snapshot, unless the likelihood curve has it already. With `wait`, waits for one.
  Subject unscored(const std::stop_token& stop, bool wait);
  /// Adds the point, if there is one and the subject is not stale.
  void scored(const Subject& subject, const std::optional<LikelihoodPoint>& point);
  void set_fitting_baselines(bool fitting);

 private:
  void take(const Run& trained, double budget_spent);
  bool needs_scoring() const;

  mutable std::mutex mutex_;
  std::condition_variable_any news_;
  Run run_;
  Update update_{.changed = true};
  std::uint64_t edition_ = 0;
  int lineage_ = 0;
  bool wants_scores_;
  bool fitting_baselines_ = false;
  SnapshotPtr scored_;
};

}  // namespace patchscope
