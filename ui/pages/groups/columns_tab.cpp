#include "ui/pages/groups/columns_tab.h"

#include <QBoxLayout>

#include "ui/figures/views/model_views.h"
#include "ui/widgets/labels.h"

namespace patchscope {

ColumnsTab::ColumnsTab(Workspace& workspace) : ExplorePage(workspace, tr("Members")) {
  equal_->setChecked(true);
  equal_->setToolTip(
      tooltip(tr("Shows every member at full contrast over a bar for its weight. "
                 "Without it, members are weighted as in the papers.")));
  first_->setAccessibleName(tr("The first group shown"));
  connect(equal_, &QCheckBox::toggled, this, &ColumnsTab::request_refresh);
  connect(first_, &QScrollBar::valueChanged, this, &ColumnsTab::request_refresh);

  auto* controls = new QHBoxLayout;
  controls->addWidget(equal_);
  controls->addWidget(first_, 1);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 6, 0, 0);
  layout->addWidget(view_, 1);
  layout->addWidget(follower_);
  layout->addLayout(controls);
}

void ColumnsTab::resizeEvent(QResizeEvent* /*event*/) { request_refresh(); }

int ColumnsTab::room() const {
  constexpr double kGoodTile = 32;
  constexpr int kGap = 3;
  constexpr int kLabels = 50;
  const PatchShape& shape = run().preprocess->shape;
  const int factor = std::max(1, qRound(kGoodTile / shape.width));
  const int across = (view_->width() - kLabels) / (factor * shape.width + kGap);
  const int band =
      (groupings()[grouping()].depth + 1) * (factor * shape.height + 2 * kGap) + kLabels / 2;
  return std::max(4, across) * std::max(1, view_->height() / band);
}

void ColumnsTab::ask() {
  if (groupings().empty()) return;
  const int groups = groupings()[grouping()].weights.rows();
  const int count = std::min(room(), groups);
  first_->setRange(0, groups - count);
  first_->setPageStep(count);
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
           return make_figure(group_columns(drawn, index));
         });
}

}  // namespace patchscope
