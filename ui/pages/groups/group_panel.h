#pragma once

#include "ui/figures/views/one_group_views.h"
#include "ui/pages/explore/explore_page.h"
#include "ui/widgets/card.h"

namespace patchscope {

/// Where the selected group's members lie, and samples with the group switched on.
class GroupPanel : public ExplorePage {
 public:
  explicit GroupPanel(Workspace& workspace);

 private:
  struct Fitted {
    int index;
    Grouping grouping;
    FittedBank bank;
  };

  void restart() override;
  void ask() override;
  void show_weights();

  Card* card_;
  FigureView* positions_ = make_view("group-positions", tr("Weights by position"));
  FigureView* polar_ = make_view("group-frequencies", tr("Weights by orientation and frequency"));
  FigureView* samples_ = make_view("group-samples", tr("Samples with the group on"));
  Follower* fitting_ = make_follower(tr("Fitting"));
  Follower* sampling_ = make_follower(tr("Sampling"));
  std::optional<Fitted> fitted_;
  int plotted_group_ = -1;
};

}  // namespace patchscope
