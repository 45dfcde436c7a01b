#pragma once

#include <deque>
#include <functional>
#include <future>
#include <optional>
#include <thread>

#include "core/training/journal.h"
#include "core/training/monitor.h"
#include "core/training/trainer.h"

namespace patchscope {

/// The training thread: it carries out the commands that wait, and otherwise takes a step.
class Runner::Loop {
 public:
  using Task = std::function<void(Loop&)>;

  Loop(Trainable start, RunnerOptions options);
  ~Loop();

  // For any thread.
  void post(Task task);
  Journal& journal() { return journal_; }
  const std::shared_ptr<const Matrix>& data() const { return data_; }
  /// The kind of model that the run will have when the waiting commands are done.
  std::string kind() const;
  void expect_kind(std::string kind);

  // For the training thread, through post().
  void train(const Budget& budget);
  void pause();
  void single_step(const std::stop_token& stop);
  void change(const std::string& key, const Value& value);
  void restart(const Trainable& start);
  void save(const std::shared_ptr<RunWriter>& file, bool announce);
  void finish_saving();
  void fork();

 private:
  using Clock = std::chrono::steady_clock;

  void work(const std::stop_token& shutdown);
  /// Empty at shutdown.
  Task next_task(const std::stop_token& shutdown);
  void advance(const std::stop_token& stop);
  void autosave();
  void publish();
  Run checkpointed();
  Trainer& trainer();

  const RunnerOptions options_;
  const std::shared_ptr<const Matrix> data_;
  Journal journal_;
  std::optional<Monitor> monitor_;

  mutable std::mutex mutex_;  ///< Guards the three members below `posted_`.
  std::condition_variable_any posted_;
  std::deque<Task> tasks_;
  std::stop_source step_stop_;
  std::string kind_;

  std::unique_ptr<Trainer> trainer_;  ///< Null if the run could not start.
  std::stop_token shutdown_;
  bool training_ = false;
  Clock::time_point published_;
  Clock::time_point autosaved_ = Clock::now();
  std::uint64_t autosaved_edition_ = 0;
  std::future<void> saving_;
  std::jthread thread_;
};

}  // namespace patchscope
