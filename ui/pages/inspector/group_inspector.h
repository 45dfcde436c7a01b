#pragma once

#include "ui/figures/views/one_group_views.h"
#include "ui/pages/explore/explore_page.h"
#include "ui/pages/explore/star_button.h"
#include "ui/widgets/labels.h"

namespace patchscope {

/// The selected group's members and weights, the patches that drive it, and samples with it on.
class GroupInspector : public ExplorePage {
 public:
  explicit GroupInspector(Workspace& workspace);

 private:
  void restart() override;
  void ask() override;

  QLabel* heading_ = heading_label({}, 1.2);
  QLabel* meaning_ = hint_label();
  StarButton* star_;
  QPushButton* locate_;
  Follower* follower_ = make_follower(tr("Measuring"));
  FigureView* members_ = make_view("members", tr("The strongest members"));
  FigureView* weights_ = make_view("weights", tr("Weights by rank"));
  FigureView* drivers_ = make_view("group-patches", tr("The patches that drive it most"));
  FigureView* samples_ = make_view("group-samples", tr("Samples with the group on"));
  Follower* sampling_ = make_follower(tr("Sampling"));
  Item sampled_;
  std::optional<GroupingStudy> study_;
  int shown_ = -1;
};

}  // namespace patchscope
