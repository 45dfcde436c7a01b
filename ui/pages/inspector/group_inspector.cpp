#include "ui/pages/inspector/group_inspector.h"

#include <QVBoxLayout>
#include <utility>

#include "ui/pages/explore/arrangement.h"
#include "ui/pages/groups/photograph_tab.h"
#include "ui/text.h"

namespace patchscope {

GroupInspector::GroupInspector(Workspace& workspace)
    : ExplorePage(workspace, tr("Inspected group")),
      star_(new StarButton(workspace)),
      locate_(new QPushButton(tr("Show in a Photograph"))) {
  connect(locate_, &QPushButton::clicked, this,
          [&workspace] { emit workspace.request_page(PhotographTab::name()); });
  auto* top = new QHBoxLayout;
  top->addWidget(heading_, 1);
  top->addWidget(star_);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->addLayout(top);
  column->addWidget(meaning_);
  column->addWidget(locate_);
  column->addWidget(follower_);
  add_section(column, tr("Members and their weights"), members_);
  add_section(column, tr("Driven most by"), drivers_);
  add_section(column, tr("Samples with the group on"), samples_);
  column->addWidget(sampling_);
  add_section(column, {}, weights_);
}

void GroupInspector::restart() {
  ExplorePage::restart();
  study_.reset();
  locate_->setVisible(takes_photographs(run()));
}

void GroupInspector::ask() {
  if (groupings().empty()) return;
  const int index = grouping();
  heading_->setText(group_name(groupings()[index], group()));
  star_->show_group(groupings()[index], group());
  meaning_->setText(to_qt(groupings()[index].meaning));
  // Sampling can take a second, and another group's samples would mislead meanwhile.
  if (const Item item{Item::Kind::group, index, group()}; std::exchange(sampled_, item) != item) {
    samples_->set_figure(group_samples_pending(run()));
  }
  follow(sampling_, samples_, {index, group()},
         [index, chosen = group()](const Scene& drawn, const Progress& progress) {
           return group_samples_figure(drawn, index, chosen, progress);
         });
  follower_->follow(
      document(), {index},
      [index, drawn = scene()](const Progress& /*progress*/) {
        return GroupingStudy(drawn, index);
      },
      [this](GroupingStudy study) {
        study_ = std::move(study);
        shown_ = -1;
        request_refresh();
      });
  if (!study_ || study_->index != index || shown_ == group()) return;
  shown_ = group();
  members_->set_figure(members_figure(*study_, shown_));
  weights_->set_figure(weights_figure(*study_, shown_));
  drivers_->set_placeholder(tr("This run keeps no patches."));
  drivers_->set_figure(group_drivers_figure(*study_, shown_));
}

}  // namespace patchscope
