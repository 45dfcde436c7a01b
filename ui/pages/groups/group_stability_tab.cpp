#include "ui/pages/groups/group_stability_tab.h"

#include <QBoxLayout>

#include "ui/figures/views/matching_views.h"
#include "ui/text.h"
#include "ui/widgets/labels.h"

namespace patchscope {

GroupStabilityTab::GroupStabilityTab(Workspace& workspace)
    : ExplorePage(workspace, tr("Across Seeds")) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 6, 0, 0);
  layout->addWidget(view_, 1);
  layout->addWidget(follower_);
  layout->addWidget(
      hint_label(tr("A group is stable if other seeds learn it more closely than "
                    "shuffled groups match it. One in 20 is so by chance.")));
  connect(&workspace, &Workspace::documents_changed, this, &GroupStabilityTab::request_refresh);
  connect(&workspace, &Workspace::study_changed, this, &GroupStabilityTab::request_refresh);
}

void GroupStabilityTab::ask() {
  if (groupings().empty()) return;
  view_->set_export_name("group-stability-" + to_qt(groupings()[grouping()].id));
  const std::vector<Run> seeds = workspace().other_seeds(run());
  follow(follower_, view_, {grouping(), static_cast<int>(seeds.size())},
         [seeds, index = grouping()](Scene drawn, const Progress& progress) {
           drawn.others = seeds;
           return group_stability_figure(drawn, index, progress);
         });
}

}  // namespace patchscope
