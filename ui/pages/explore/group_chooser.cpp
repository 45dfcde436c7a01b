#include "ui/pages/explore/group_chooser.h"

#include <QHBoxLayout>

#include "ui/pages/explore/arrangement.h"
#include "ui/text.h"
#include "ui/widgets/labels.h"

namespace patchscope {

GroupChooser::GroupChooser(Workspace& workspace) {
  grouping_->setObjectName("Grouping");
  grouping_->setAccessibleName(tr("Grouping"));
  grouping_->setToolTip(tooltip(tr("Which of the model's weights tie the filters into groups.")));
  grouping_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  group_->setObjectName("Group");
  group_->setToolTip(tooltip(tr("The selected group.")));
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->addWidget(grouping_);
  add_labelled(row, tr("Group"), group_);

  const auto select = [this, &workspace] {
    const int grouping = grouping_->currentIndex();
    if (grouping < 0) return;
    workspace.select_group(grouping, std::min(group_->value(), sizes_[grouping] - 1));
  };
  connect(grouping_, &QComboBox::activated, this, select);
  connect(group_, &QSpinBox::valueChanged, this, select);
}

void GroupChooser::set_groupings(const std::vector<Grouping>& groupings) {
  grouping_->clear();
  sizes_.clear();
  for (const Grouping& grouping : groupings) {
    grouping_->addItem(to_qt(grouping.symbol + "  " + grouping.title));
    sizes_.push_back(grouping.weights.rows());
  }
}

void GroupChooser::show_group(int grouping, int group) {
  const QSignalBlocker quiet(group_);
  grouping_->setCurrentIndex(grouping);
  // Setting either anew would overwrite a number that is being typed.
  if (group_->maximum() != sizes_.at(grouping) - 1) group_->setMaximum(sizes_[grouping] - 1);
  if (group_->value() != group) group_->setValue(group);
}

}  // namespace patchscope
