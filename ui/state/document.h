#pragma once

#include <QObject>
#include <QTimer>

#include "core/experiment/experiment.h"
#include "ui/state/job.h"

namespace patchscope {

class Autosave;

/// An Experiment on the window's thread. It gives slow work to Jobs, turns events into signals, and
/// keeps an autosave.
class Document : public QObject, public Experiment {
  Q_OBJECT

 public:
  /// `autosave` is given for unsaved work that an earlier process left there.
  explicit Document(Origin origin, std::shared_ptr<Autosave> autosave = {});
  Document(const Settings& settings, const DataPaths& paths)
      : Document(Origin::unstarted(settings, paths)) {}
  Document(const Run& run, const std::filesystem::path& file)
      : Document(Origin::opened(run, file)) {}

  QString name() const;
  void rename(const QString& name);
  void set_all(const Settings& settings, const QString& description);

  /// For JobBars. Cancelling one drops the commands that wait for it.
  Job* loading() { return &loading_; }
  Job* stepping() { return &stepping_; }

  /// For a program that must end now: writes unsaved work to the autosave, and waits for the disk.
  /// Returns whether there was any.
  bool rescue();

 signals:
  /// Anything may have changed. While training it comes about 15 times a second.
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
  void do_loading(SlowWork work) override;
  void do_writing(SlowWork work) override;
  RunnerFactory runner_factory() override;
  void on_change() override { emit changed(); }
  void on_event(const Event& event) override;
  void on_loaded(bool new_model, const std::vector<std::string>& notes) override;
  void on_data_moved(const DataMoved& error) override;
  void on_step(const std::shared_future<void>& over) override;
  void clear_autosave();

  Job loading_;
  Job writing_;
  Job stepping_;
  QTimer polling_;
  std::shared_ptr<Autosave> autosave_;
};

}  // namespace patchscope
