#include "ui/window/page_stack.h"

#include <QAction>
#include <QBoxLayout>

#include "ui/text.h"
#include "ui/window/page_list.h"

namespace patchscope {

PageStack::PageStack(Workspace& workspace)
    : workspace_(workspace),
      pages_(make_pages(workspace)),
      tabs_(new QTabBar),
      stack_(new QStackedWidget),
      purpose_(new ElidedLabel),
      equation_(new ElidedLabel) {
  tabs_->setObjectName("pages");
  tabs_->setAccessibleName(tr("Pages"));
  tabs_->setDrawBase(false);
  tabs_->setExpanding(false);
  equation_->setObjectName("equation");
  equation_->setForegroundRole(QPalette::WindowText);
  // No page can force the window beyond the screen.
  stack_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  setMinimumSize(600, 420);
  for (Page* page : pages_) {
    const int index = tabs_->addTab(page->title());
    stack_->addWidget(page);
    auto* action = new QAction(page->title(), this);
    action->setShortcut(tr("Ctrl+%1").arg(index + 1));
    connect(action, &QAction::triggered, this, [this, index] { tabs_->setCurrentIndex(index); });
    menu_actions_ << action;
  }

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(10, 2, 10, 8);
  layout->setSpacing(0);
  layout->addWidget(tabs_);
  layout->addSpacing(6);
  for (ElidedLabel* line : {equation_, purpose_}) {
    line->setContentsMargins(2, 0, 2, 2);
    layout->addWidget(line);
  }
  layout->addSpacing(4);
  layout->addWidget(stack_, 1);

  connect(tabs_, &QTabBar::currentChanged, this, &PageStack::show_page);
  connect(&workspace, &Workspace::changed, this, &PageStack::refresh);
  connect(&workspace, &Workspace::request_page, this, [this](const QString& title) {
    for (QAction* action : menu_actions_) {
      if (action->text() == title) action->trigger();
    }
  });
  show_page(0);
  refresh();
}

void PageStack::show_page(int index) {
  stack_->setCurrentIndex(index);
  purpose_->set_text(pages_[index]->purpose());
}

void PageStack::refresh() {
  const Document* document = workspace_.current();
  const bool has_model = document && document->has_model();
  for (int index = 0; index < tabs_->count(); ++index) {
    const bool offered = has_model && pages_[index]->applies(*document);
    menu_actions_[index]->setEnabled(offered);
    if (!has_model || offered == tabs_->isTabVisible(index)) continue;
    if (index == tabs_->currentIndex()) tabs_->setCurrentIndex(0);
    tabs_->setTabVisible(index, offered);
  }
  if (!document) tabs_->setCurrentIndex(0);
  if (!has_model) return;
  const Summary summary = document->shown()->model->summary();
  equation_->set_text(to_qt(summary.title + ":   " + summary.equation));
}

}  // namespace patchscope
