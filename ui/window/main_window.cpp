#include "ui/window/main_window.h"

#include <QCloseEvent>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>

#include "ui/export/export_panel.h"
#include "ui/figures/views/group_choice.h"
#include "ui/pages/display_choice.h"
#include "ui/pages/figure_view.h"
#include "ui/widgets/job_bar.h"
#include "ui/window/guide_bar.h"
#include "ui/window/last_runs.h"
#include "ui/window/loading_page.h"
#include "ui/window/menus.h"
#include "ui/window/run_notices.h"
#include "ui/window/start_page.h"
#include "ui/window/tool_bar.h"

namespace patchscope {
namespace {

/// The starred ones, or else those in sight.
std::vector<int> groups_to_export(const Scene& scene, std::vector<Item> in_sight,
                                  const Selection& selection) {
  std::erase_if(in_sight, [](const Item& item) { return item.kind != Item::Kind::group; });
  const std::vector<Grouping> groupings = scene.model().groupings();
  const int grouping = in_sight.empty() ? selection.grouping : in_sight.front().set;
  if (grouping >= std::ssize(groupings)) return {};
  std::vector<int> groups = starred_groups(scene.run, groupings[grouping]);
  if (!groups.empty()) return groups;
  for (const Item& item : in_sight) groups.push_back(item.index);
  return groups;
}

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
      guide_(new GuideBar(workspace, opener_)),
      stage_(new QStackedWidget),
      start_page_(new StartPage(opener_, guide_->experiments())),
      loading_page_(new LoadingPage(workspace)),
      run_view_(new RunView(workspace)),
      exports_(make_export_menu()) {
  auto* tool_bar = new ToolBar(workspace, opener_, commands_, *run_view_, exports_);
  addToolBar(tool_bar);
  tool_bar_ = tool_bar;
  add_menus(*this, commands_, *run_view_, exports_, guide_->experiments());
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
  layout->insertWidget(0, guide_);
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
  add_export_actions(*menu, *this, [this] { return sight(); });
  return menu;
}

std::optional<Sight> MainWindow::sight() const {
  const Document* current = workspace_.current();
  if (!current || !current->has_model()) return std::nullopt;
  Sight sight{shown_scene(workspace_)};
  const Selection& selection = workspace_.selection();
  ViewOptions& options = sight.scene.options;
  options.patch = selection.patch;
  options.filter = std::max(selection.filter, 0);
  for (const Document* other : workspace_.documents()) {
    if (other != current && other->has_model()) sight.scene.others.push_back(other->run());
  }
  const FigureView* view = run_view_->pages().figure_in_sight();
  if (!view) return sight;
  sight.view = View{view->export_name().toStdString(), tr("The picture in sight"),
                    tr("As the page shows it."),
                    [figure = view->figure()](const Scene&, const Progress&) { return figure; }};
  options.groups = groups_to_export(sight.scene, view->figure()->items(), selection);
  return sight;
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
  if (std::ranges::any_of(findChildren<ExportPanel*>(), &ExportPanel::busy) &&
      QMessageBox::question(this, tr("Unfinished export"),
                            tr("An export is still being written. Cancel it and close?"),
                            QMessageBox::Yes | QMessageBox::No,
                            QMessageBox::No) != QMessageBox::Yes) {
    return;
  }
  const std::vector<Document*>& documents = workspace_.documents();
  saver_.guard({documents.begin(), documents.end()}, [this] {
    LastRuns::remember(workspace_);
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
