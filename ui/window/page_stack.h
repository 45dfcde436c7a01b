#pragma once

#include <QStackedWidget>
#include <QTabBar>

#include "ui/pages/page.h"
#include "ui/widgets/labels.h"

namespace patchscope {

class FigureView;

/// The tabs and their pages, under the model's equation and a sentence on what the page shows.
class PageStack : public QWidget {
 public:
  explicit PageStack(Workspace& workspace);

  /// One for each page, with its shortcut, for a menu.
  QList<QAction*> menu_actions() const { return menu_actions_; }

  const Page& current() const { return *pages_[stack_->currentIndex()]; }
  /// The picture on the current page that has the focus, or else the largest. May be null.
  const FigureView* figure_in_sight() const;

 private:
  QWidget* make_contrast_choice();
  void show_page(int index);
  void refresh();

  Workspace& workspace_;
  std::vector<Page*> pages_;
  QList<QAction*> menu_actions_;
  QTabBar* tabs_;
  QStackedWidget* stack_;
  QLabel* purpose_;
  QLabel* equation_;
  QWidget* contrast_;
};

}  // namespace patchscope
