#pragma once

#include "ui/pages/explore/group_chooser.h"
#include "ui/pages/patch/patch_choice.h"

namespace patchscope {

/// The selected group's activity over the whole photograph.
class ActivityTab : public PatchTab {
 public:
  ActivityTab(Workspace& workspace, PatchChoice& choice);

 private:
  void restart() override;
  void outline_changed() override { chooser_->set_groupings(groupings()); }
  void ask_about_patch() override;

  GroupChooser* chooser_;
  FigureView* view_ = make_view("activity", tr("The group's activity over the photograph"));
  Follower* follower_ = make_follower(tr("Scanning"));
  ActivityMaps maps_;
  Follower::Question mapped_;  ///< What `maps_` answer.
  int shown_ = -1;
};

}  // namespace patchscope
