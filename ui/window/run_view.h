#pragma once

#include <QAction>
#include <QSplitter>

#include "ui/panels/history_bar.h"
#include "ui/window/page_stack.h"

namespace patchscope {

/// What the window shows of a run: the side panels, the pages, the inspector and the history. It
/// remembers how the user arranged them.
class RunView : public QWidget {
 public:
  explicit RunView(Workspace& workspace);

  const PageStack& pages() const { return *pages_; }
  const HistoryBar& history() const { return *history_; }
  QAction* side_panel_toggle() const { return side_toggle_; }
  QAction* inspector_toggle() const { return inspector_toggle_; }

 private:
  QAction* make_toggle(QWidget* panel, const QString& icon, const QString& text, bool shown);

  PageStack* pages_;
  HistoryBar* history_;
  QAction* side_toggle_;
  QAction* inspector_toggle_;
};

}  // namespace patchscope
