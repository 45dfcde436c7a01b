#pragma once

#include "ui/pages/explore/explore_page.h"

namespace patchscope {

/// Which groups come back in the other seeds of this run, among the open runs and the open study.
class GroupStabilityTab : public ExplorePage {
 public:
  explicit GroupStabilityTab(Workspace& workspace);

 private:
  void ask() override;

  FigureView* view_ =
      make_view("group-stability", tr("How well each group comes back with other seeds"));
  Follower* follower_ = make_follower(tr("Matching"));
};

}  // namespace patchscope
