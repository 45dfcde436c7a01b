#include "ui/pages/recovery_page.h"

#include "ui/figures/views/recovery_views.h"
#include "ui/widgets/card.h"

namespace patchscope {

RecoveryPage::RecoveryPage(Workspace& workspace)
    : Page(
          workspace, tr("Recovery"),
          tr("These data were drawn from a known model. If learning works, the differences fade.")),
      view_(new FigureView),
      matching_(new Follower(tr("Matching"), 0.05)) {
  view_->setObjectName("recovery");
  view_->set_export_name("culpepper-2");
  auto* card = new Card(tr("True and estimated"), view_);
  card->set_note(tr("Matched for permutation, sign and scale, which the data cannot tell"));
  card->body()->addWidget(matching_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(card);
}

void RecoveryPage::restart() {
  matching_->reset();
  view_->set_figure(nullptr);
}

void RecoveryPage::refresh() {
  matching_->follow(
      document(), {},
      [scene = Scene{run(), document().shown()}](const Progress&) {
        return recovery_figure(scene);
      },
      [this](const FigurePtr& figure) { view_->set_figure(figure); });
}

}  // namespace patchscope
