#include "ui/pages/apply/apply_page.h"

#include <QBoxLayout>
#include <QTabBar>
#include <QTabWidget>

#include "ui/pages/apply/classify_tab.h"
#include "ui/pages/apply/restore_tab.h"

namespace patchscope {

ApplyPage::ApplyPage(Workspace& workspace)
    : Page(workspace, tr("Apply"),
           tr("Put the model to work: restore a photograph, or classify images by its features.")) {
  auto* tabs = new QTabWidget;
  tabs->setObjectName("apply-tabs");
  tabs->setDocumentMode(true);
  tabs->tabBar()->setDrawBase(false);
  for (Page* tab :
       std::initializer_list<Page*>{new RestoreTab(workspace), new ClassifyTab(workspace)}) {
    tabs->addTab(tab, tab->title());
  }
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(tabs);
}

}  // namespace patchscope
