#pragma once

#include <QObject>
#include <QTimer>
#include <deque>
#include <functional>
#include <memory>

#include "core/run/runner.h"
#include "ui/state/job.h"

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
  Document(Run run, std::filesystem::path file);
  /// A run whose data are in memory already, as from restarted_run().
  explicit Document(Trainable start);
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
  /// Starts again with settings() and data_paths(), loading the data anew if need be. It discards
  /// the model without asking: Workspace::request_reset() asks.
  void reset();
  /// Sends forked() with a paused copy of the present state.
  void fork();

  /// The job that loads the data, for a JobBar.
  Job* loading() { return &loading_; }
  /// What loading found, such as the report on each file. Null for a run that was opened or forked.
  const std::shared_ptr<const Dataset>& dataset() const { return dataset_; }
  /// (N, L): all the whitened training patches, or null while they are not loaded.
  std::shared_ptr<const Matrix> training_data() const;
  /// Answers data_moved(), and goes on with the command that needed the data.
  void relocate_data(const DataPaths& paths);

  /// These are kept with the run, and saved with it. A null extra removes the entry.
  void store(std::shared_ptr<const StoredEvaluation> evaluation);
  void store(const std::string& name, std::shared_ptr<const Record> extra);

  const std::filesystem::path& file() const { return file_; }
  /// Whether closing would lose anything.
  bool modified() const;
  /// Ends in saved() or problem().
  void save(const std::filesystem::path& path);
  bool saving() const { return saves_ > 0; }
  /// Shows a newer state of the file, unless this run has gone its own way.
  void follow(Run newer);
  /// For a program that must end now: writes unsaved work to the autosave, and waits for the disk.
  void rescue();

 signals:
  /// Anything above may have changed. While training it comes about 20 times a second.
  void changed();
  /// The budget is spent, or a closed-form fit is done.
  void finished();
  void saved();
  void forked(const patchscope::Trainable& copy);
  /// A command failed or the run diverged. The message says what to do next.
  void problem(const QString& message);
  /// Something harmless that the user should know, such as a skipped file.
  void remark(const QString& message);
  void data_moved(const QString& message);

 private:
  using Command = std::function<void(Runner&)>;

  Document();
  void command(Command order);
  void load_new();
  void load_again();
  void attach(Trainable start);
  void detach();
  void apply(const Settings& settings);
  void poll();
  void handle(const Event& event);
  void begin_generation();

  Run run_;
  SnapshotPtr rewound_;
  Settings settings_;
  DataPaths paths_;
  std::shared_ptr<const Dataset> dataset_;
  std::shared_ptr<Runner> runner_;
  std::deque<Command> waiting_;  ///< For the runner, once the data are loaded.
  Job loading_;
  QTimer polling_;
  QUndoStack* undo_;
  int generation_ = 0;
  bool training_ = false;
  double budget_spent_ = 0;

  std::filesystem::path file_;
  class Storage;
  std::unique_ptr<Storage> storage_;
  int saves_ = 0;
};

}  // namespace patchscope
