#include "ui/pages/patch/activity_tab.h"

#include <QVBoxLayout>
#include <QtMath>

#include "ui/widgets/labels.h"

namespace patchscope {

ActivityTab::ActivityTab(Workspace& workspace, PatchChoice& choice)
    : PatchTab(workspace, choice, tr("Activity")), chooser_(new GroupChooser(workspace)) {
  view_->set_placeholder(tr("Choose a photograph."));
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 6, 0, 0);
  layout->addWidget(chooser_, 0, Qt::AlignLeft);
  layout->addWidget(view_, 1);
  layout->addWidget(follower_);
  layout->addWidget(hint_label(
      tr("Where the photograph drives the selected group. Click to take the patch there.")));

  connect(view_, &FigureView::picked, this, [this](const Hit& hit) {
    if (mapped_.empty() || mapped_.front() != this->choice().photograph_serial()) return;
    const QPoint cell(qFloor(hit.position.x()), qFloor(hit.position.y()));
    this->choice().choose(run(), cell * maps_.stride);
    this->workspace().select_patch(-1);
  });
}

void ActivityTab::restart() {
  PatchTab::restart();
  mapped_.clear();
}

void ActivityTab::ask_about_patch() {
  if (groupings().empty()) return;
  chooser_->show_group(grouping(), group());
  const Photograph& photograph = choice().photograph();
  if (!photograph.pixels) return;
  const Follower::Question question = {choice().photograph_serial(), grouping()};
  follower_->follow(
      document(), question,
      [model = model(), index = grouping(), preprocess = run().preprocess,
       pixels = photograph.pixels](const Progress& progress) {
        return activity_maps(*model, index, *preprocess, *pixels, progress);
      },
      [this, question](ActivityMaps maps) {
        maps_ = std::move(maps);
        mapped_ = question;
        shown_ = -1;
        request_refresh();
      });
  if (mapped_ != question || shown_ == group()) return;
  shown_ = group();
  view_->set_figure(activity_figure(maps_, groupings()[grouping()], {shown_}, photograph,
                                    run().preprocess->shape));
}

}  // namespace patchscope
