#include "ui/pages/groups/columns_tab.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <algorithm>
#include <numeric>
#include <utility>

#include "core/analysis/groups/members.h"
#include "ui/figures/parts/group_layout.h"
#include "ui/figures/text_figure.h"
#include "ui/figures/views/group_choice.h"
#include "ui/figures/views/model_views.h"
#include "ui/pages/explore/arrangement.h"
#include "ui/text.h"
#include "ui/widgets/labels.h"

namespace patchscope {

ColumnsTab::ColumnsTab(Workspace& workspace)
    : ExplorePage(workspace, tr("Members")),
      sort_(make_choice(tr("Sort groups"),
                        tr("Strength is the weight of a group's partners against its leader's. "
                           "Coherence is how alike they are in position, orientation and scale. "
                           "Collinearity is how well they continue the leader's line. Groups keep "
                           "their places during training: choose again to sort anew."),
                        {tr("Index"), tr("Strength"), tr("Coherence"), tr("Collinearity")})),
      starred_only_(new QCheckBox(tr("Starred only"))) {
  first_->setAccessibleName(tr("The first group shown"));
  first_->setFocusPolicy(Qt::TabFocus);
  QSizePolicy reserved = first_->sizePolicy();
  reserved.setRetainSizeWhenHidden(true);
  first_->setSizePolicy(reserved);
  connect(first_, &QScrollBar::valueChanged, this, &ColumnsTab::request_refresh);
  connect(starred_only_, &QCheckBox::toggled, this, &ColumnsTab::request_refresh);
  connect(sort_, &QComboBox::activated, this, [this] { ++sort_clicks_; });

  auto* controls = new QHBoxLayout;
  add_labelled(controls, tr("Sort by"), sort_);
  controls->addWidget(starred_only_);
  controls->addStretch();
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 6, 0, 0);
  layout->addLayout(controls);
  layout->addWidget(view_, 1);
  layout->addWidget(first_);
  layout->addWidget(drawing_);
  layout->addWidget(sorting_);
}

void ColumnsTab::resizeEvent(QResizeEvent* /*event*/) { request_refresh(); }

void ColumnsTab::restart() {
  ExplorePage::restart();
  order_.clear();
  sorted_for_.clear();
  first_->setValue(0);
}

int ColumnsTab::room(int groups) const {
  const PatchShape shape =
      banks()[groupings()[grouping()].bank].shape.value_or(run().preprocess->shape);
  const GroupColumns all{.tiles = {.height = shape.height, .width = shape.width},
                         .grouping = {.depth = groupings()[grouping()].depth},
                         .groups = std::vector<int>(groups),
                         .equal_contrast = scene().options.equal_contrast,
                         .may_drop = true};
  return groups == 0 ? 0 : std::max(1, GroupLayout(all, view_->frame()).shown);
}

void ColumnsTab::ask_for_order() {
  // Columns that changed places at every frame could not be followed by eye.
  const Follower::Question question = {grouping(), sort_->currentIndex(), sort_clicks_};
  if (sorted_for_ == question && (ordered_ || sorting_->busy())) return;
  if (sorted_for_.empty() || sorted_for_.front() != grouping()) order_.clear();
  sorted_for_ = question;
  ordered_ = false;
  sorting_->follow(
      document(), question,
      [drawn = scene(), index = grouping(), sort = static_cast<GroupSort>(sort_->currentIndex())](
          const Progress& progress) { return sorted_groups(drawn, index, sort, progress); },
      [this](std::vector<int> order) {
        order_ = std::move(order);
        ordered_ = true;
        if (sort_->currentIndex() > 0) first_->setValue(0);
        request_refresh();
      });
}

std::vector<int> ColumnsTab::listed_groups() const {
  const Grouping& all = groupings()[grouping()];
  std::vector<int> groups = order_;
  if (std::ssize(groups) != all.weights.rows()) {
    groups.resize(all.weights.rows());
    std::iota(groups.begin(), groups.end(), 0);
  }
  if (!starred_only_->isChecked()) return groups;
  const std::vector<int> starred = starred_groups(run(), all);
  std::erase_if(groups, [&](int group) { return std::ranges::count(starred, group) == 0; });
  return groups;
}

void ColumnsTab::ask() {
  if (groupings().empty()) return;
  ask_for_order();
  view_->set_export_name(to_qt("groups-" + groupings()[grouping()].id));
  const std::vector<int> listed = listed_groups();
  const int count = room(std::ssize(listed));
  first_->setRange(0, std::ssize(listed) - count);
  first_->setPageStep(count);
  first_->setVisible(first_->maximum() > 0);
  const int place = std::ranges::find(listed, group()) - listed.begin();
  if (std::exchange(seen_group_, group()) != group() && place < std::ssize(listed)) {
    first_->setValue(std::clamp(first_->value(), place - count + 1, place));
  }

  const std::vector<int> shown(listed.begin() + first_->value(),
                               listed.begin() + first_->value() + count);
  Follower::Question question = all_stars(run());
  question.insert(question.end(), {-1, grouping()});
  question.insert(question.end(), shown.begin(), shown.end());
  follow(drawing_, view_, question,
         [shown, index = grouping()](Scene drawn, const Progress& /*progress*/) {
           if (shown.empty())
             return message_figure(tr("No group is starred. Select one, and press Star."));
           drawn.options.groups = shown;
           GroupColumns columns = group_columns(drawn, index);
           if (!has_partners(columns.grouping))
             return message_figure(tr("No group has a second member yet."));
           columns.may_drop = true;
           return make_figure(std::move(columns));
         });
}

}  // namespace patchscope
