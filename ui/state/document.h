#pragma once

#include <QObject>
#include <QTimer>
#include <functional>
#include <memory>
#include <optional>

#include "ui/state/job.h"
#include "ui/state/start_runner.h"

class QUndoStack;

namespace patchscope {

/// One open run, with its Runner. It lives on the window's thread, and no call waits for the core.
/// A saved run opens without its data; the first command that needs them loads them, then goes on.
class Document : public QObject {
  Q_OBJECT

 public:
  /// A new run, which starts to load its data. `settings` are complete, as resolve() returns them.
  Document(const Settings& settings, const DataPaths& paths);
  /// A run that was read with Reading::everything. `file` is empty if it has yet to be saved.
  Document(const Run& run, std::filesystem::path file);
  /// Unsaved work that an earlier process left behind.
  Document(const Run& run, std::shared_ptr<Autosave> autosave);
  /// A run whose data are in memory already, as from restarted_run().
  explicit Document(const Trainable& start, const std::shared_ptr<const Dataset>& dataset = {});
  ~Document() override;

  /// False until the first snapshot. Until then, only the name of run() means anything.
  bool has_model() const { return run_.latest && run_.latest->model; }
  const Run& run() const { return run_; }
  QString name() const;
  void rename(const QString& name);

  /// The moment that every view shows: the latest, or the one under the history slider.
  const SnapshotPtr& shown() const { return rewound_ ? rewound_ : run_.latest; }
  /// A copy of run() whose `latest` is shown(). Jobs and figures may keep it.
  Run shown_run() const;
  bool rewound() const { return rewound_ != nullptr; }
  /// Null goes back to following the latest.
  void rewind(SnapshotPtr moment);
  /// Differs between any two documents, and whenever a new model replaces the old one.
  int generation() const { return generation_; }

  /// What the user asks for. Those that are not live may differ from the run's until reset().
  const Settings& settings() const { return settings_; }
  /// Those that the run has, or is about to have.
  const Settings& applied_settings() const { return applied_; }
  const DataPaths& data_paths() const { return paths_; }
  bool needs_reset() const;
  /// Can be undone. A live setting takes effect at once. Throws InputError.
  void set(const std::string& key, const Value& value);
  /// The same for a complete set, as one step to undo.
  void set_all(const Settings& settings, const QString& description);
  /// For the next reset().
  void set_data_paths(const DataPaths& paths);
  QUndoStack* undo_stack() const { return undo_; }

  /// False for a file that held only a model.
  bool trainable() const;
  /// True from train() on, even while the data load.
  bool training() const { return training_; }
  /// From 0 to 1, and 0 if open-ended.
  double budget_spent() const { return budget_spent_; }
  void train(Budget budget = {});
  void pause();
  void step();
  /// Busy until the single steps are taken. Cancelling it drops them.
  Job* stepping() { return &stepping_; }
  /// Starts again with settings() and data_paths(), loading the data anew if need be. It discards
  /// the model without asking: Workspace::request_reset() asks.
  void reset();
  /// Sends forked() with a paused copy of the present state.
  void fork();
  /// A new run with other settings, on the same data. It shares the patches if it can.
  std::unique_ptr<Document> sibling(const Settings& settings) const;

  /// The job that loads the data, for a JobBar.
  Job* loading() { return &loading_; }
  /// What loading found, such as the report on each file. Null for a run that was opened or forked.
  const std::shared_ptr<const Dataset>& dataset() const { return dataset_; }
  /// (N, L): all the whitened training patches, or null while they are not loaded.
  std::shared_ptr<const Matrix> training_data() const;
  /// Answers data_moved(), and goes on with the command that needed the data.
  void relocate_data(const DataPaths& paths);
  /// Drops the commands that were waiting for the data.
  void give_up_loading();

  /// These are kept with the run, and saved with it. A null extra removes the entry.
  void store(const std::shared_ptr<const StoredEvaluation>& evaluation);
  void store(const std::string& name, const std::shared_ptr<const Record>& extra);

  const std::filesystem::path& file() const { return file_; }
  /// Whether closing would lose anything.
  bool modified() const;
  /// To file(), along with what other programs have put there, unless the two conflict. Ends in
  /// saved() or problem(). One at a time.
  void save();
  /// The same, but it replaces what is at `path`, so ask the user first.
  void save_as(const std::filesystem::path& path);
  bool saving() const { return saving_edits_.has_value(); }
  /// Whether it shows its file and nothing more, so that it can follow another process's writing.
  bool mirrors_file() const;
  /// Shows a newer state of the file, unless this run has gone its own way.
  void follow(Run newer);
  /// Whether the file has moved on since it was opened.
  bool following() const { return following_ && mirrors_file(); }
  /// For a program that must end now: writes unsaved work to the autosave, and waits for the disk.
  /// Returns whether there was any.
  bool rescue();

 signals:
  /// Anything above may have changed. While training it comes about 15 times a second.
  void changed();
  /// The budget is spent, or a closed-form fit is done.
  void finished();
  void saved();
  void forked(const patchscope::Trainable& copy);
  /// A command failed or the run diverged. The message says what to do next.
  void problem(const QString& message);
  /// What loading skipped, left out or guessed, one a line.
  void remark(const QString& message);
  void data_moved(const QString& message);

 private:
  using Command = std::function<void(Runner&)>;
  using Loader = std::function<Loaded(const Progress&)>;

  Document(Settings settings, Run run);
  void command(Command order);
  void keep(Command order);
  void load(const Loader& loader, bool new_model);
  void attach(Started started, bool new_model);
  bool has_patches_for(const Settings& settings) const;
  void load_anew();
  void load_again();
  void apply(const Settings& settings);
  void adopt_live_settings();
  void poll();
  void handle(const Event& event, bool still_training);
  void save_through(const std::shared_ptr<RunWriter>& writer);
  void finish_saving(const std::filesystem::path& path);

  Run run_;
  SnapshotPtr rewound_;
  int generation_;
  Settings settings_;
  Settings applied_;  ///< What the runner has, or will have once it has heard every command.
  DataPaths paths_;
  QUndoStack* undo_;

  std::shared_ptr<Runner> runner_;
  std::shared_ptr<const Dataset> dataset_;
  std::vector<Command> waiting_;  ///< For the runner, once the data are loaded.
  Job loading_;
  Job stepping_;
  QTimer polling_;
  bool training_ = false;
  double budget_spent_ = 0;

  std::filesystem::path file_;
  std::shared_ptr<RunWriter> writer_;         ///< Of `file_`.
  std::shared_ptr<RunWriter> saving_writer_;  ///< Of the latest save.
  std::shared_ptr<Autosave> autosave_;
  Job writing_;  ///< Saves a run that has no runner.
  bool following_ = false;
  int edits_ = 0;
  int saved_edits_ = 0;
  std::optional<int> saving_edits_;
};

}  // namespace patchscope
