#pragma once

#include <QAction>
#include <QMenu>

#include "ui/window/opener.h"
#include "ui/window/saver.h"

namespace patchscope {

/// What the menus and the toolbar can do. It keeps each action's text and state true to the current
/// run. An action's object name is that of its field.
class Commands : public QObject {
 public:
  Commands(QWidget& window, Workspace& workspace, Opener& opener, Saver& saver);

  QAction* open_folder;
  QAction* open_images;
  QAction* open_run;
  QAction* open_study;
  QAction* reopen;
  QAction* demo;
  QMenu* recent;
  QAction* save;
  QAction* save_as;
  QAction* save_all;
  QAction* load_settings;
  QAction* save_settings;
  QAction* close_run;

  QAction* undo;
  QAction* redo;
  QAction* deselect;
  QAction* rename;

  QAction* train;
  QAction* train_for;
  QAction* step;
  QAction* reset;
  QAction* fork;
  QAction* resume;
  QMenu* presets;

 private:
  /// What the current run must have for an action to be offered.
  enum class Needs { nothing, run, edit, model, data, past };

  QAction* add(const char* name, const QString& text, const QKeySequence& shortcut, Needs needs,
               const std::function<void()>& action);
  void add_file_actions(Opener& opener, Saver& saver);
  void add_edit_actions();
  void add_run_actions(Opener& opener);
  void refresh();
  Document& document() const { return *workspace_.current(); }

  QWidget& window_;
  Workspace& workspace_;
  std::vector<std::pair<QAction*, Needs>> conditions_;
};

}  // namespace patchscope
