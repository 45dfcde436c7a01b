#pragma once

#include "core/experiment/experiment.h"

namespace patchscope {

/// An experiment for the command line, studies and the library. Its calls return when their work is
/// done, and throw what goes wrong.
class BlockingExperiment : public Experiment {
 public:
  using Note = std::function<void(const std::string& message)>;

  /// `start` has its data. `note` hears of what does not end the run, such as a divergence that it
  /// recovered from. Throws InputError if the model cannot be made.
  BlockingExperiment(Trainable start, RunnerOptions options, Note note = {});

  /// Trains until the budget is spent and the likelihood curve has caught up. `goes_on` is called
  /// about 20 times a second, and may steer the run. If it returns false, or training fails, the
  /// run pauses in a state that can be saved. Returns whether the budget is spent.
  bool train_while(const Budget& budget, const std::function<bool()>& goes_on);
  /// Returns when every command so far has taken effect.
  void catch_up();
  /// Why the last command or step that failed did so.
  const std::optional<std::string>& failure() const { return failure_; }

  /// Throws InputError.
  void write(const std::shared_ptr<RunWriter>& writer);
  /// The run with its checkpoint, from which it resumes exactly.
  Run checkpointed();

 private:
  void do_loading(SlowWork work) override { work({})(); }
  void do_writing(SlowWork work) override { work({})(); }
  RunnerFactory runner_factory() override;
  void on_event(const Event& event) override;
  void on_data_moved(const DataMoved& error) override { throw error; }

  RunnerOptions options_;
  Note note_;
  bool finished_ = false;
  bool writing_ = false;
  std::optional<std::string> failure_;
  std::shared_ptr<const Run> fork_;
};

}  // namespace patchscope
