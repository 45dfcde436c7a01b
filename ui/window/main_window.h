#pragma once

#include <QMainWindow>
#include <QStackedWidget>

#include "ui/export/export_menu.h"
#include "ui/window/commands.h"

namespace patchscope {

class GuideBar;
class RunView;

/// Puts the parts together, and shows the start page, the loading page or the current run.
class MainWindow : public QMainWindow {
 public:
  /// The workspace outlives the window.
  explicit MainWindow(Workspace& workspace);

  Opener& opener() { return opener_; }

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  QMenu* make_export_menu();
  std::optional<Sight> sight() const;
  void refresh();

  Workspace& workspace_;
  Notice* notice_;
  Opener opener_;
  Saver saver_;
  Commands commands_;
  GuideBar* guide_;
  QStackedWidget* stage_;
  QWidget* start_page_;
  QWidget* loading_page_;
  RunView* run_view_;
  QMenu* exports_;
  QWidget* tool_bar_;
  bool may_close_ = false;
};

}  // namespace patchscope
