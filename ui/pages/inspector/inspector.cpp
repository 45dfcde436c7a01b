#include "ui/pages/inspector/inspector.h"

#include <QVBoxLayout>

#include "ui/pages/inspector/filter_inspector.h"
#include "ui/pages/inspector/group_inspector.h"
#include "ui/widgets/labels.h"

namespace patchscope {

Inspector::Inspector(Workspace& workspace)
    : Page(workspace, tr("Inspector")),
      invitation_(hint_label(tr("Click a filter or a group on any page to inspect it here."))),
      filter_(new FilterInspector(workspace)),
      group_(new GroupInspector(workspace)) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(invitation_);
  layout->addWidget(filter_);
  layout->addWidget(group_);
  layout->addStretch();
  filter_->hide();
  group_->hide();
}

void Inspector::show_selection() {
  const Selection::Focus focus = selection().focus;
  invitation_->setVisible(focus == Selection::Focus::none);
  filter_->setVisible(focus == Selection::Focus::filter);
  group_->setVisible(focus == Selection::Focus::group);
}

}  // namespace patchscope
