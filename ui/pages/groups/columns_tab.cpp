#include "ui/pages/groups/columns_tab.h"

#include <QBoxLayout>
#include <algorithm>
#include <numeric>
#include <utility>

#include "core/analysis/groups/members.h"
#include "ui/figures/grid.h"
#include "ui/figures/parts/group_layout.h"
#include "ui/figures/views/model_views.h"
#include "ui/pages/explore/arrangement.h"
#include "ui/widgets/labels.h"

namespace patchscope {

namespace {

bool ties_any(const Grouping& grouping) {
  for (int group = 0; group < grouping.weights.rows(); ++group) {
    if (group_members(grouping, group, 2).size() > 1) return true;
  }
  return false;
}

}  // namespace

ColumnsTab::ColumnsTab(Workspace& workspace) : ExplorePage(workspace, tr("Members")) {
  equal_->setChecked(true);
  equal_->setToolTip(
      tooltip(tr("Shows every member at full contrast over a bar for its weight. "
                 "Without it, members are weighted as in the papers.")));
  first_->setAccessibleName(tr("The first group shown"));
  connect(equal_, &QCheckBox::toggled, this, &ColumnsTab::request_refresh);
  connect(first_, &QSlider::valueChanged, this, &ColumnsTab::request_refresh);

  auto* controls = new QHBoxLayout;
  controls->addWidget(equal_);
  controls->addSpacing(12);
  add_labelled(controls, tr("Scroll"), first_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 6, 0, 0);
  layout->addWidget(view_, 1);
  layout->addWidget(follower_);
  layout->addLayout(controls);
}

void ColumnsTab::resizeEvent(QResizeEvent* /*event*/) { request_refresh(); }

int ColumnsTab::room() const {
  const PatchShape& shape = run().preprocess->shape;
  const Grouping& groups = groupings()[grouping()];
  const GroupColumns all{.tiles = {.height = shape.height, .width = shape.width},
                         .grouping = {.depth = groups.depth},
                         .groups = std::vector<int>(groups.weights.rows()),
                         .equal_contrast = equal_->isChecked(),
                         .may_drop = true};
  return std::max(1, GroupLayout(all, view_->frame()).shown);
}

void ColumnsTab::ask() {
  if (groupings().empty()) return;
  const int groups = groupings()[grouping()].weights.rows();
  const int count = room();
  first_->setRange(0, groups - count);
  first_->setPageStep(count);
  first_->setEnabled(count < groups);
  if (std::exchange(seen_group_, group()) != group()) {
    first_->setValue(std::clamp(first_->value(), group() - count + 1, group()));
  }

  const int first = first_->value();
  const bool equal = equal_->isChecked();
  follow(follower_, view_, {grouping(), first, count, equal ? 1 : 0},
         [=, index = grouping()](Scene drawn, const Progress& /*progress*/) {
           drawn.options.equal_contrast = equal;
           drawn.options.groups.resize(count);
           std::iota(drawn.options.groups.begin(), drawn.options.groups.end(), first);
           GroupColumns columns = group_columns(drawn, index);
           columns.may_drop = true;
           const bool tied = ties_any(columns.grouping);
           FigurePtr figure = make_figure(std::move(columns));
           if (tied) return figure;
           return make_figure(Grid{.panels = {{figure, tr("No group has a second member yet.")}}});
         });
}

}  // namespace patchscope
