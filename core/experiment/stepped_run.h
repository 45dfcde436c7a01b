#pragma once

#include <atomic>
#include <optional>

#include "core/training/trainer.h"

namespace patchscope {

/// A run that trains on its caller's thread, up to an exact iteration. A script can therefore look
/// at it or steer it between the same two steps every time, which a Runner's thread does not allow.
/// One thread uses it at a time.
class SteppedRun {
 public:
  /// Throws InputError if the model cannot be made.
  explicit SteppedRun(const Trainable& start);

  /// With no budget, it keeps an unfinished one, or else makes training open-ended.
  void aim(const Budget& budget);
  /// Changes a live setting. Throws InputError for any other, unless it has that value already.
  void steer(const std::string& key, const Value& value);
  /// Steps until `iteration`, the end of the budget or a divergence, which it describes. Throws
  /// Cancelled, or Diverged if going back does not help. The run can be saved after either.
  std::optional<std::string> advance_to(std::int64_t iteration, const std::stop_token& stop);
  bool done() const { return trainer_.done(); }

  /// Any thread may call these two, even during advance_to().
  std::int64_t iteration() const { return iteration_; }
  double budget_spent() const { return budget_spent_; }

  Run run() { return trainer_.run(); }
  /// The run with its checkpoint, from which it resumes exactly.
  Run checkpointed();

 private:
  void note_position();

  Trainer trainer_;
  std::atomic<std::int64_t> iteration_ = 0;
  std::atomic<double> budget_spent_ = 0;
};

/// The run's model and preprocessing, joined to the data at `paths`. On the patches that it had, it
/// goes on exactly. On others it starts from its parameters, and holds out some of the new patches
/// in place of the old. Throws InputError or Cancelled.
Trainable continued_run(Run run, const DataPaths& paths, const Progress& progress = {});

/// The run, with those of its data files that lay under `from` recorded as lying under `to`.
Run with_data_moved(Run run, const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace patchscope
