#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/experiment/undo_history.h"
#include "core/training/runner.h"

namespace patchscope {

/// What an experiment begins from.
struct Origin {
  /// Without `data`, the first command that needs them loads them. Without a model, it is new.
  Trainable start;
  std::shared_ptr<const Dataset> dataset;  ///< What loading found, if that is known.
  std::shared_ptr<RunWriter> file;         ///< The run's own file. Null if it is unsaved.

  /// A new run. `settings` are complete, as resolve() returns them.
  static Origin unstarted(const Settings& settings, const DataPaths& paths);
  /// A run that was read with Reading::everything. With no `file`, it has to be saved elsewhere.
  static Origin opened(Run run, const std::filesystem::path& file);
};

/// An open run that can be steered, saved, forked and rewound. One thread uses it, and no call
/// waits for training. A front derives from it, and decides where slow work is done and how the
/// user is told: the window has Document, and scripts have BlockingExperiment.
class Experiment {
 public:
  virtual ~Experiment();
  Experiment(const Experiment&) = delete;
  Experiment& operator=(const Experiment&) = delete;

  /// False until the first snapshot. Until then, run() has only a name, settings and paths.
  bool has_model() const { return run_.latest->model != nullptr; }
  const Run& run() const { return run_; }
  void rename(const std::string& name);
  /// Differs between any two experiments, and whenever a new model replaces the old one.
  int generation() const { return generation_; }

  // Going back

  /// The moment that every view shows: the latest, or an earlier one.
  const SnapshotPtr& shown() const { return rewound_ ? rewound_ : run_.latest; }
  /// A copy of run() whose `latest` is shown(). Jobs and figures may keep it.
  Run shown_run() const;
  bool rewound() const { return rewound_ != nullptr; }
  /// Only shows the moment. Null goes back to following the latest.
  void rewind(SnapshotPtr moment);
  /// Makes an earlier moment the latest, with the settings that it had, and pauses there. All that
  /// came after it is discarded.
  void return_to(const SnapshotPtr& moment);
  /// Sends a `forked` event with a copy of the moment shown.
  void fork();

  // Settings

  /// What the user asks for. Those that are not live may differ from the run's until reset().
  const Settings& settings() const { return settings_; }
  /// Those that the run has, or is about to have.
  const Settings& applied_settings() const { return applied_; }
  const DataPaths& data_paths() const { return paths_; }
  bool needs_reset() const { return settings_ != applied_ || paths_ != run_.data; }
  /// Can be undone. A live setting takes effect at once. Throws InputError.
  void set(const std::string& key, const Value& value);
  /// The same, but a change that would have to wait for reset() is refused.
  void steer(const std::string& key, const Value& value);
  /// A complete set, as one step to undo.
  void set_all(const Settings& settings, const std::string& description);
  /// For the next reset().
  void set_data_paths(const DataPaths& paths);

  const UndoHistory& undo_history() const { return undo_; }
  /// Takes back the settings alone. If the model has learned under them, it returns the moment
  /// before the edit, for return_to(), and otherwise null.
  SnapshotPtr undo();
  void redo();

  // Training

  /// False for a file that held only a model.
  bool trainable() const { return !has_model() || run_.patches->training_count > 0; }
  /// True from train() on, even while the data load.
  bool training() const { return training_; }
  /// Whether the likelihood curve or the baselines have yet to catch up.
  bool scoring() const { return scoring_; }
  /// From 0 to 1, and 0 if open-ended.
  double budget_spent() const { return budget_spent_; }
  void train(Budget budget = {});
  /// Also drops the single steps that are waiting.
  void pause();
  void step();
  /// Starts again with settings() and data_paths(), and loads the data anew if need be. The present
  /// model is discarded once the new one is known to work.
  void reset();
  /// A new run with other settings, on the same data. It shares the patches if it can.
  Origin sibling(const Settings& settings) const;

  // Data

  /// What loading found, such as the report on each file. Null for a run that was opened or forked.
  const std::shared_ptr<const Dataset>& dataset() const { return dataset_; }
  /// (N, L): all the whitened training patches, or null while they are not loaded.
  const std::shared_ptr<const Matrix>& training_data() const { return data_; }
  /// Answers on_data_moved(), and goes on with the command that needed the data.
  void relocate_data(const DataPaths& paths);
  /// Drops the commands that were waiting for the data.
  void give_up_loading();

  // Saving

  /// These are kept with the run, and saved with it. A null extra removes the entry.
  void store(const std::shared_ptr<const StoredEvaluation>& evaluation);
  void store(const std::string& name, const std::shared_ptr<const Record>& extra);

  /// Empty if it has none.
  std::filesystem::path file() const;
  /// Whether closing would lose anything.
  bool modified() const;
  /// To file(), along with what other programs have put there, unless the two conflict. It ends in
  /// a `saved` or a `save_failed` event. One at a time.
  void save() { save_through(file_); }
  /// The same, but it replaces what is at `path`, so ask the user first.
  void save_as(const std::filesystem::path& path);
  void save_through(const std::shared_ptr<RunWriter>& writer);
  bool saving() const { return saving_.has_value(); }

  /// Whether it shows its file and nothing more, so that it can follow another process's writing.
  bool mirrors_file() const;
  /// Shows a newer state of the file, unless this run has gone its own way.
  void follow(Run newer);
  /// Whether the file has moved on since it was opened.
  bool following() const { return file_moved_on_ && mirrors_file(); }

 protected:
  /// Any thread may do the work. What it returns is then called on the experiment's own thread.
  using SlowWork = std::function<std::function<void()>(const Progress&)>;
  using RunnerFactory = std::function<std::shared_ptr<Runner>(Trainable)>;

  explicit Experiment(Origin origin);
  /// For the front's constructor. A new run, or one whose data are in memory, gets its runner.
  void begin();
  /// Takes in what the runner has done since the last call.
  void poll();
  /// Null until the data are loaded.
  Runner* runner() const { return runner_.get(); }
  /// As rename(), but it leaves nothing to save.
  void give_name(const std::string& name);
  /// For the work of do_writing(), if it throws.
  void fail_saving(const std::string& message);

  /// This work replaces any that is under way. If it throws, call give_up_loading().
  virtual void do_loading(SlowWork work) = 0;
  virtual void do_writing(SlowWork work) = 0;
  /// The factory is called within the loading work.
  virtual RunnerFactory runner_factory() = 0;

  /// Anything may have changed.
  virtual void on_change() {}
  virtual void on_event(const Event& event) = 0;
  /// There is a new runner. `notes` say what loading skipped, left out or guessed.
  virtual void on_loaded(bool /*new_model*/, const std::vector<std::string>& /*notes*/) {}
  virtual void on_data_moved(const DataMoved& error) = 0;
  /// The future is ready when the single step is over.
  virtual void on_step(const std::shared_future<void>& /*over*/) {}

 private:
  using Command = std::function<void(Runner&)>;
  using Loader = std::function<Origin(const Progress&)>;

  /// A count of edits that no experiment ever has.
  static constexpr int kNeverSaved = -1;

  struct Saving {
    std::shared_ptr<RunWriter> writer;
    int edits = 0;  ///< How many the file will hold.
  };

  void command(Command order);
  void keep(Command order);
  void apply(const Settings& settings);
  void adopt_live_settings();
  void start_generation();
  bool has_patches_for(const Settings& settings) const;
  void load_new_model();
  void load_present_model();
  void load(const Loader& loader, bool new_model);
  void attach(std::shared_ptr<Runner> runner, Origin loaded, bool new_model);
  void handle(const Event& event);

  Run run_;
  SnapshotPtr rewound_;
  int generation_ = 0;
  Settings settings_;
  Settings applied_;  ///< What the runner has, or will have once it has heard every command.
  DataPaths paths_;
  UndoHistory undo_;

  std::shared_ptr<const Matrix> data_;
  std::shared_ptr<const Dataset> dataset_;
  std::shared_ptr<Runner> runner_;
  std::vector<Command> waiting_;  ///< For the runner, once the data are loaded.
  bool loading_ = false;
  bool training_ = false;
  bool scoring_ = false;
  double budget_spent_ = 0;

  std::shared_ptr<RunWriter> file_;
  std::optional<Saving> saving_;
  bool file_moved_on_ = false;
  int edits_ = 0;
  int saved_edits_ = 0;
};

}  // namespace patchscope
