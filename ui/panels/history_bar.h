#pragma once

#include <QAction>
#include <QFrame>
#include <QLabel>
#include <QProgressBar>
#include <QTimer>
#include <QToolButton>

#include "ui/panels/history_slider.h"
#include "ui/state/workspace.h"

namespace patchscope {

/// The foot of the window: a slider through the run's history, which can play, and the run's
/// iteration, speed and time. The slider's right end follows the latest moment.
class HistoryBar : public QFrame {
 public:
  explicit HistoryBar(Workspace& workspace);

  /// Play, a moment back, a moment on, and the latest: for a menu.
  QList<QAction*> menu_actions() const { return menu_actions_; }

 private:
  QWidget* make_past_buttons();
  void refresh();
  void show_moment(int position);
  void set_playing(bool playing);

  Workspace& workspace_;
  /// The moments under the slider. They stay put while the user is among them, although the run
  /// goes on and thins its history.
  std::vector<SnapshotPtr> moments_;
  QAction* play_;
  QAction* latest_;
  QList<QAction*> menu_actions_;
  HistorySlider* slider_;
  QWidget* past_buttons_;  ///< Shown while the slider is not at its end.
  QProgressBar* budget_;
  QLabel* status_;
  QTimer playback_;
};

}  // namespace patchscope
