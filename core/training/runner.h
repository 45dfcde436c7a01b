#pragma once

#include <chrono>
#include <filesystem>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "core/training/trainable.h"

namespace patchscope {

class RunWriter;

struct RunnerOptions {
  double snapshot_seconds = 1.0 / 30;
  /// The share of the CPU for the likelihood curve and the baselines. 0 turns them off.
  double side_share = 0.25;
  std::shared_ptr<RunWriter> autosave;  ///< Null for none.
  double autosave_seconds = 60;
};

/// Something that happened once, which the user should hear of.
struct Event {
  enum class Kind {
    finished,     ///< The budget is spent, or a closed-form fit is done.
    diverged,     ///< The run went back to its last good state; `message` says why, and what next.
    failed,       ///< A command could not be carried out, and training is paused.
    saved,        ///< By save(), to `path`.
    save_failed,  ///< By save() or an autosave.
    forked,       ///< `run` is ready for a Runner of its own.
  };
  Kind kind = Kind::finished;
  std::string message;
  std::filesystem::path path;
  std::shared_ptr<const Run> run;
};

struct Update {
  bool changed = false;  ///< Whether the run differs from what the last poll gave.
  bool training = false;
  bool scoring = false;     ///< The likelihood curve or the baselines have yet to catch up.
  double budget_spent = 0;  ///< From 0 to 1, and 0 if open-ended.
  std::vector<Event> events;
};

/// Trains one run on a thread of its own, and feeds its likelihood curve from another. It starts
/// paused. Commands return at once, cancel a long step, and take effect in order between steps.
/// One thread gives the commands and polls.
class Runner {
 public:
  /// Goes on from `start.run.checkpoint`, or begins anew if there is none. A new run has its first
  /// snapshot shortly after, or a `failed` event.
  explicit Runner(Trainable start, RunnerOptions options = {});
  /// Completes the saves that were asked for, and stops.
  ~Runner();
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;

  /// With no budget, finishes an interrupted one, or else trains until paused.
  void train(Budget budget = {});
  /// Also cancels single steps.
  void pause();
  /// Pauses, and takes one step, which other commands wait for. The result is ready when the step
  /// is over, however it ended.
  std::shared_future<void> step();
  /// Drops the single steps that are under way or waiting.
  void cancel_steps();
  /// Changes a live setting; to undo that, change it back. Throws InputError, here, for an unknown
  /// key, a bad value or a setting that is not live.
  void change(const std::string& key, const Value& value);
  /// Pauses at iteration 0 of a new model on the same data. Throws InputError, here, if `settings`
  /// ask for other data: that takes a new Runner.
  void reset(const Settings& settings);

  void rename(const std::string& name);
  /// Keeps an evaluation with the run, to be saved with it.
  void store(std::shared_ptr<const StoredEvaluation> evaluation);
  /// The same for Run::extras. Null removes the entry.
  void store(const std::string& name, std::shared_ptr<const Record> extra);
  /// Writes the run file in the background, then sends `saved` or `save_failed`.
  void save(std::shared_ptr<RunWriter> file);
  /// Sends `forked` with a copy of the present state. Give it to another Runner, with data().
  void fork();

  /// Brings `run` up to date, and takes the events since the last poll. Snapshots that came between
  /// two polls are skipped, but no curve point or event is. `run.checkpoint` is left null,
  /// and `run` is left alone until there is a model.
  Update poll(Run& run);
  /// Returns when there is an event to poll, or after `limit`.
  void wait(std::chrono::milliseconds limit);
  /// Returns when every command so far has taken effect and every save is on the disk.
  void flush();

  /// (N, L): all the whitened training patches.
  const std::shared_ptr<const Matrix>& data() const;

 private:
  class Loop;
  std::stop_source single_steps_;
  std::unique_ptr<Loop> loop_;
};

}  // namespace patchscope
