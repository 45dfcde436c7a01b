#pragma once

#include "ui/figures/views/group_choice.h"
#include "ui/figures/views/one_group_views.h"
#include "ui/pages/explore/explore_page.h"
#include "ui/widgets/card.h"

namespace patchscope {

/// Where the selected group's members lie in position, orientation and frequency.
class GroupPanel : public ExplorePage {
 public:
  explicit GroupPanel(Workspace& workspace);

 private:
  struct Fitted {
    int index;
    Grouping grouping;
    FittedBank bank;
    std::vector<GroupScore> scores;
  };

  void restart() override;
  void ask() override;
  void show_weights();

  Card* card_;
  QLabel* tally_ = hint_label();
  FigureView* positions_ = make_view("group-positions", tr("Weights by position"));
  FigureView* polar_ = make_view("group-frequencies", tr("Weights by orientation and frequency"));
  Follower* fitting_ = make_follower(tr("Fitting"));
  std::optional<Fitted> fitted_;
  int plotted_group_ = -1;
};

}  // namespace patchscope
