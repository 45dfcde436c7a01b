#pragma once

#include <QComboBox>
#include <QSpinBox>

#include "ui/state/workspace.h"

namespace patchscope {

/// Picks the selection's grouping and group.
class GroupChooser : public QWidget {
 public:
  explicit GroupChooser(Workspace& workspace);

  void set_groupings(const std::vector<Grouping>& groupings);
  void show_group(int grouping, int group);

 private:
  QComboBox* grouping_ = new QComboBox;
  QSpinBox* group_ = new QSpinBox;
  std::vector<int> sizes_;
};

}  // namespace patchscope
