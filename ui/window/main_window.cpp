#include "ui/window/main_window.h"

#include <QCloseEvent>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>

#include "ui/export/export_menu.h"
#include "ui/export/export_task.h"
#include "ui/widgets/job_bar.h"
#include "ui/window/loading_page.h"
#include "ui/window/menus.h"
#include "ui/window/run_notices.h"
#include "ui/window/start_page.h"
#include "ui/window/tool_bar.h"

namespace patchscope {
namespace {

PathList dropped_paths(const QMimeData& data) {
  PathList paths;
  for (const QUrl& url : data.urls()) {
    if (url.isLocalFile()) paths.emplace_back(url.toLocalFile().toStdString());
  }
  return paths;
}

}  // namespace

MainWindow::MainWindow(Workspace& workspace)
    : workspace_(workspace),
      notice_(new Notice),
      opener_(workspace, *notice_),
      saver_(*this, *notice_),
      commands_(*this, workspace, opener_, saver_),
      stage_(new QStackedWidget),
      start_page_(new StartPage(opener_)),
      loading_page_(new LoadingPage(workspace)),
      run_view_(new RunView(workspace)),
      exports_(make_export_menu()) {
  auto* tool_bar = new ToolBar(workspace, opener_, commands_, *run_view_, exports_);
  addToolBar(tool_bar);
  tool_bar_ = tool_bar;
  add_menus(*this, commands_, *run_view_, exports_);
  setAcceptDrops(true);

  notice_->setObjectName("window-message");
  auto* opening = new JobBar(opener_.job(), tr("Opening"));
  opening->setContentsMargins(12, 6, 12, 6);
  stage_->addWidget(start_page_);
  stage_->addWidget(loading_page_);
  stage_->addWidget(run_view_);
  setCentralWidget(new QWidget);
  auto* layout = new QVBoxLayout(centralWidget());
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(stage_, 1);
  layout->insertWidget(0, opening);
  layout->insertWidget(0, notice_);

  connect(&workspace, &Workspace::added, this, [this, layout](Document* document) {
    layout->insertWidget(layout->indexOf(stage_), new RunNotices(workspace_, *document, *notice_));
  });
  connect(&workspace, &Workspace::changed, this, &MainWindow::refresh);
  refresh();
  if (!restoreGeometry(QSettings().value("geometry").toByteArray())) {
    const QSize roomy(1440, 860);
    const QSize fitting = roomy.boundedTo(0.9 * screen()->availableSize());
    resize(fitting);
    if (fitting != roomy) setWindowState(Qt::WindowMaximized);
  }
}

QMenu* MainWindow::make_export_menu() {
  auto* menu = new QMenu(tr("E&xport"), this);
  add_export_actions(*menu, *this, [this]() -> std::optional<Scene> {
    const Document* current = workspace_.current();
    if (!current || !current->has_model()) return std::nullopt;
    Scene scene{current->run(), current->shown()};
    const Selection& selection = workspace_.selection();
    scene.options.patch = selection.patch;
    scene.options.filter = std::max(selection.filter, 0);
    for (const Document* other : workspace_.documents()) {
      if (other != current && other->has_model()) scene.others.push_back(other->run());
    }
    return scene;
  });
  return menu;
}

void MainWindow::refresh() {
  const Document* current = workspace_.current();
  const bool has_model = current && current->has_model();
  QWidget* shown = has_model ? run_view_ : current ? loading_page_ : start_page_;
  if (stage_->currentWidget() != shown) {
    stage_->setCurrentWidget(shown);
    // Otherwise the first control would take the focus, and with it any stray key.
    shown->setFocus();
  }
  tool_bar_->setVisible(current != nullptr);
  exports_->menuAction()->setEnabled(has_model);
  // Qt draws a mark for unsaved work in place of [*], which is doubled to stand for itself.
  setWindowTitle(current ? current->name().replace("[*]", "[*][*]") + "[*] – Patchscope"
                         : "Patchscope");
  setWindowModified(current && current->modified());
}

void MainWindow::closeEvent(QCloseEvent* event) {
  QSettings().setValue("geometry", saveGeometry());
  if (may_close_) return;
  event->ignore();
  if (std::ranges::any_of(findChildren<ExportTask*>(), &ExportTask::busy) &&
      QMessageBox::question(this, tr("Unfinished export"),
                            tr("An export is still being written. Cancel it and close?"),
                            QMessageBox::Yes | QMessageBox::No,
                            QMessageBox::No) != QMessageBox::Yes) {
    return;
  }
  const std::vector<Document*>& documents = workspace_.documents();
  saver_.guard({documents.begin(), documents.end()}, [this] {
    may_close_ = true;
    QTimer::singleShot(0, this, &QWidget::close);
  });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!dropped_paths(*event->mimeData()).empty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  opener_.open(dropped_paths(*event->mimeData()));
  event->acceptProposedAction();
}

}  // namespace patchscope
