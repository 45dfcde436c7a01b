#pragma once

#include <QBoxLayout>
#include <QScrollArea>

#include "ui/window/opener.h"

namespace patchscope {

/// What the window shows while nothing is open: the ways to begin, trained examples, recent runs.
class StartPage : public QScrollArea {
 public:
  StartPage(Opener& opener, const QList<QAction*>& experiments);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QLayout* make_beginnings();
  void list_examples();
  void list_recent_runs();

  Opener& opener_;
  QLabel* examples_heading_;
  QHBoxLayout* examples_;
  QLabel* recent_heading_;
  QVBoxLayout* recent_;
  Job previewing_;
};

}  // namespace patchscope
