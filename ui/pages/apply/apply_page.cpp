#include "ui/pages/apply/apply_page.h"

#include <QBoxLayout>
#include <QTabBar>
#include <QTabWidget>

#include "ui/pages/apply/classify_tab.h"
#include "ui/pages/apply/restore_tab.h"

namespace patchscope {

ApplyPage::ApplyPage(Workspace& workspace)
    : Page(workspace, tr("Apply"),
           tr("Put the model to work: restore a photograph, or classify images by its features.")),
      tabs_(new QTabWidget) {
  tabs_->setObjectName("apply-tabs");
  tabs_->setDocumentMode(true);
  tabs_->tabBar()->setDrawBase(false);
  for (Page* tab :
       std::initializer_list<Page*>{new RestoreTab(workspace), new ClassifyTab(workspace)}) {
    tabs_->addTab(tab, tab->title());
  }
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(tabs_);
}

void ApplyPage::refresh() {
  for (int index = 0; index < tabs_->count(); ++index) {
    tabs_->setTabVisible(index, static_cast<Page*>(tabs_->widget(index))->applies(document()));
  }
}

}  // namespace patchscope
