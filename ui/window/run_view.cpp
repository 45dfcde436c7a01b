#include "ui/window/run_view.h"

#include <QBoxLayout>
#include <QSettings>

#include "ui/panels/side_panel.h"
#include "ui/widgets/theme.h"
#include "ui/window/page_list.h"

namespace patchscope {

RunView::RunView(Workspace& workspace)
    : pages_(new PageStack(workspace)), history_(new HistoryBar(workspace)) {
  auto* side = new SideColumn(make_side_panels(workspace));
  Page* content = make_inspector(workspace);
  auto* inspector = new SideColumn(content);
  auto* splitter = new QSplitter;
  splitter->setProperty("role", "columns");
  splitter->setHandleWidth(1);
  splitter->setChildrenCollapsible(false);
  splitter->addWidget(side);
  splitter->addWidget(pages_);
  splitter->addWidget(inspector);
  splitter->setStretchFactor(1, 1);
  splitter->setSizes({250, 770, 260});
  splitter->restoreState(QSettings().value("columns").toByteArray());
  connect(splitter, &QSplitter::splitterMoved, this,
          [splitter] { QSettings().setValue("columns", splitter->saveState()); });

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(splitter, 1);
  layout->addWidget(history_);

  side_toggle_ = make_toggle(side, "left-panel", tr("&Side Panel"),
                             QSettings().value("side-panel", true).toBool());
  side_toggle_->setShortcut(Qt::Key_F9);
  connect(side_toggle_, &QAction::triggered, this,
          [](bool shown) { QSettings().setValue("side-panel", shown); });

  // The inspector stays out of the pictures' way while there is nothing to inspect, and after
  // the user has closed it.
  inspector_toggle_ = make_toggle(inspector, "right-panel", tr("&Inspector"),
                                  QSettings().value("inspector").toBool());
  inspector_toggle_->setShortcut(Qt::Key_F10);
  connect(&workspace, &Workspace::request_page, this,
          [this, title = content->title()](const QString& wanted) {
            if (wanted == title) inspector_toggle_->setChecked(true);
          });
  const QMetaObject::Connection on_selection =
      connect(&workspace, &Workspace::selection_changed, this, [this, &workspace] {
        const bool selected = workspace.selection().focus != Selection::Focus::none;
        if (selected || !QSettings().value("inspector").toBool())
          inspector_toggle_->setChecked(selected);
      });
  connect(inspector_toggle_, &QAction::triggered, this, [on_selection](bool shown) {
    QSettings().setValue("inspector", shown);
    disconnect(on_selection);
  });
}

QAction* RunView::make_toggle(QWidget* panel, const QString& icon, const QString& text,
                              bool shown) {
  auto* toggle = new QAction(themed_icon(icon), text, this);
  toggle->setObjectName(icon);
  toggle->setCheckable(true);
  toggle->setChecked(shown);
  panel->setHidden(!shown);
  connect(toggle, &QAction::toggled, panel, &QWidget::setVisible);
  return toggle;
}

}  // namespace patchscope
