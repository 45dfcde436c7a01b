#include "ui/pages/page.h"

#include <utility>

#include "ui/pages/figure_view.h"

namespace patchscope {

Page::Page(Workspace& workspace, QString title, QString purpose)
    : workspace_(workspace), title_(std::move(title)), purpose_(std::move(purpose)) {
  setObjectName(title_);
  setAccessibleName(title_);
  // Each page catches up in an event of its own, so that input can come between them.
  pending_.setSingleShot(true);
  connect(&pending_, &QTimer::timeout, this, &Page::catch_up);
  connect(&workspace, &Workspace::changed, this, &Page::request_refresh);
  connect(&workspace, &Workspace::selection_changed, this, [this] {
    selection_stale_ = true;
    pending_.start();
  });
}

bool Page::ready() const { return workspace_.current() && workspace_.current()->has_model(); }

void Page::request_refresh() {
  stale_ = true;
  if (isVisible()) pending_.start();
}

void Page::showEvent(QShowEvent* /*event*/) { pending_.start(); }

void Page::catch_up() {
  if (!isVisible() || !ready() || !applies(document())) return;
  if (generation_ != document().generation()) {
    generation_ = document().generation();
    stale_ = selection_stale_ = true;
    for (FigureView* view : findChildren<FigureView*>()) view->zoom_to_fit();
    restart();
  }
  if (std::exchange(stale_, false)) refresh();
  if (std::exchange(selection_stale_, false)) show_selection();
}

}  // namespace patchscope

#include "moc_page.cpp"
