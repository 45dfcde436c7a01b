#pragma once

#include <QTabWidget>

#include "ui/pages/explore/explore_page.h"
#include "ui/pages/explore/group_chooser.h"
#include "ui/pages/explore/star_button.h"
#include "ui/widgets/labels.h"

namespace patchscope {

/// One grouping as a whole, beside the selected group.
class GroupsPage : public ExplorePage {
 public:
  explicit GroupsPage(Workspace& workspace);

  bool follows_contrast() const override { return true; }

 private:
  bool suits(const Run& run) const override;
  void outline_changed() override;
  void ask() override;

  GroupChooser* chooser_;
  StarButton* star_;
  QWidget* panel_;
  QTabWidget* tabs_ = new QTabWidget;
  Page* photograph_;
  QComboBox* role_ = make_role_choice();
  QLabel* meaning_ = hint_label();
};

}  // namespace patchscope
