#pragma once

#include <QPointer>
#include <QPushButton>

#include "ui/window/guided_experiments.h"

namespace patchscope {

/// Leads through a guided experiment, a step at a time. It takes no room otherwise.
class GuideBar : public QFrame {
 public:
  GuideBar(Workspace& workspace, Opener& opener);

  /// An action that begins each experiment, with its summary as the tooltip.
  QList<QAction*> experiments() const { return actions_; }

 private:
  void begin(const GuidedExperiment& experiment);
  void advance();
  void refresh();
  void show_step();
  void end();

  Workspace& workspace_;
  Opener& opener_;
  std::vector<GuidedExperiment> all_ = guided_experiments();
  QList<QAction*> actions_;
  QLabel* heading_;
  QLabel* text_;
  QPushButton* next_;
  QPushButton* close_;

  const GuidedExperiment* experiment_ = nullptr;
  int step_ = 0;
  bool step_shown_ = false;
  bool awaiting_run_ = false;  ///< The next run that opens is the experiment's.
  QPointer<Document> run_;
};

}  // namespace patchscope
