#include "ui/window/page_stack.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>

#include "ui/figures/views/model_views.h"
#include "ui/pages/display_choice.h"
#include "ui/pages/figure_view.h"
#include "ui/text.h"
#include "ui/window/page_list.h"

namespace patchscope {

PageStack::PageStack(Workspace& workspace)
    : workspace_(workspace),
      pages_(make_pages(workspace)),
      tabs_(new QTabBar),
      stack_(new QStackedWidget),
      purpose_(hint_label()),
      equation_(plain_label()),
      contrast_(make_contrast_choice()) {
  tabs_->setObjectName("pages");
  tabs_->setAccessibleName(tr("Pages"));
  tabs_->setDrawBase(false);
  tabs_->setExpanding(false);
  equation_->setObjectName("equation");

  // No page can force the window beyond the screen.
  stack_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  setMinimumSize(600, 420);
  for (Page* page : pages_) {
    const int index = tabs_->addTab(page->title());
    stack_->addWidget(page);
    auto* action = new QAction(page->title(), this);
    if (index < 10) action->setShortcut(tr("Ctrl+%1").arg((index + 1) % 10));
    connect(action, &QAction::triggered, this, [this, index] { tabs_->setCurrentIndex(index); });
    menu_actions_ << action;
  }

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(10, 2, 10, 8);
  layout->setSpacing(0);
  layout->addWidget(tabs_);
  layout->addSpacing(6);
  auto* heading = new QGridLayout;
  heading->setContentsMargins(2, 0, 0, 2);
  heading->setVerticalSpacing(2);
  heading->setHorizontalSpacing(8);
  heading->addWidget(equation_, 0, 0);
  heading->addWidget(purpose_, 1, 0);
  heading->addWidget(contrast_, 0, 1, 2, 1);
  heading->setColumnStretch(0, 1);
  layout->addLayout(heading);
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

QWidget* PageStack::make_contrast_choice() {
  auto* choice = new QComboBox;
  choice->setObjectName("contrast");
  choice->setAccessibleName(tr("Contrast"));
  choice->addItems({contrast_note(Contrast::per_tile), contrast_note(Contrast::shared)});
  choice->setToolTip(
      tooltip(tr("Rescaled to its own peak, a faint tile looks as strong as any other. On one "
                 "scale tiles keep their true contrasts, and a group's members fade with their "
                 "weights, as in the papers.")));
  connect(choice, &QComboBox::activated, this, [this](int index) {
    DisplayChoice::of(workspace_).choose_contrast(static_cast<Contrast>(index));
  });
  return choice;
}

const FigureView* PageStack::figure_in_sight() const {
  const auto rank = [](const FigureView* view) {
    return std::pair(view->window()->focusWidget() == view, view->width() * view->height());
  };
  const FigureView* best = nullptr;
  for (const FigureView* view : current().findChildren<FigureView*>()) {
    if (view->isVisible() && view->figure() && (!best || rank(view) > rank(best))) best = view;
  }
  return best;
}

void PageStack::show_page(int index) {
  stack_->setCurrentIndex(index);
  purpose_->setText(pages_[index]->purpose());
  contrast_->setVisible(pages_[index]->follows_contrast());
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
  equation_->setText(to_qt(summary.title + ":   " + summary.equation));
}

}  // namespace patchscope
