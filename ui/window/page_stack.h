#pragma once

#include <QStackedWidget>
#include <QTabBar>

#include "ui/pages/page.h"
#include "ui/widgets/labels.h"

namespace patchscope {

/// The tabs and their pages, under the model's equation and a sentence on what the page shows.
class PageStack : public QWidget {
 public:
  explicit PageStack(Workspace& workspace);

  /// One for each page, with its shortcut, for a menu.
  QList<QAction*> menu_actions() const { return menu_actions_; }

 private:
  void show_page(int index);
  void refresh();

  Workspace& workspace_;
  std::vector<Page*> pages_;
  QList<QAction*> menu_actions_;
  QTabBar* tabs_;
  QStackedWidget* stack_;
  ElidedLabel* purpose_;
  ElidedLabel* equation_;
};

}  // namespace patchscope
