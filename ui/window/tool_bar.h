#pragma once

#include <QComboBox>
#include <QToolBar>

#include "ui/window/commands.h"
#include "ui/window/run_view.h"

namespace patchscope {

/// Opening and saving, training, the choice of model and preset, the open runs, and export.
class ToolBar : public QToolBar {
 public:
  ToolBar(Workspace& workspace, Opener& opener, const Commands& commands, const RunView& view,
          QMenu* exports);

 private:
  QToolButton* add_button(QAction* action);
  void add_menu(QMenu* menu, const QIcon& icon, const QString& help);
  void add_choice(const QString& label, QComboBox* choice, const QString& help);
  void refresh();

  Workspace& workspace_;
  QComboBox* kinds_;
  QComboBox* runs_;
};

}  // namespace patchscope
