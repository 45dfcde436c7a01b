#pragma once

#include "ui/pages/explore/explore_page.h"
#include "ui/pages/explore/group_chooser.h"
#include "ui/widgets/labels.h"

namespace patchscope {

/// One grouping as a whole, beside the selected group.
class GroupsPage : public ExplorePage {
 public:
  explicit GroupsPage(Workspace& workspace);

 private:
  bool suits(const Run& run) const override;
  void outline_changed() override;
  void ask() override;

  GroupChooser* chooser_;
  QWidget* panel_;
  QComboBox* role_ = make_role_choice();
  ElidedLabel* meaning_ = new ElidedLabel;
};

}  // namespace patchscope
