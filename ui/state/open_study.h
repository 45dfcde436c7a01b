#pragma once

#include <QObject>
#include <QTimer>

#include "core/experiment/study/results.h"
#include "ui/state/job.h"

namespace patchscope {

/// A study in the window. It follows the folder, whoever writes there: this window, a `sweep` or a
/// cluster.
class OpenStudy : public QObject {
  Q_OBJECT

 public:
  explicit OpenStudy(Study study);
  /// Work that is under way stops in the background, and saves its run.
  ~OpenStudy() override;

  const Study& study() const { return study_; }
  QString name() const;
  /// Empty until the folder has been read.
  const std::vector<TrialStatus>& statuses() const { return statuses_; }

  /// Trains and measures here whatever is not finished, the failed runs too.
  void work();
  void stop();
  /// It stays true after stop() until the run is saved.
  bool working() const { return working_.busy(); }
  /// "Training size 50, seed 0: 40%"
  QString activity() const;

 signals:
  void changed();
  /// Such as a file that was skipped, or a folder that cannot be written.
  void remark(const QString& message);

 private:
  struct Activity;

  void look();

  Study study_;
  std::vector<TrialStatus> statuses_;
  std::shared_ptr<Activity> activity_;
  std::stop_source stop_;
  QTimer ticks_;
  Job reading_;
  Job working_;
};

}  // namespace patchscope
