#pragma once

#include "ui/pages/explore/explore_page.h"
#include "ui/widgets/card.h"

namespace patchscope {

/// The model's equation and its diagram, with the values that it infers for the selected patch.
class ModelPage : public ExplorePage {
 public:
  explicit ModelPage(Workspace& workspace);

 private:
  void ask() override;
  void restart() override;
  void show_next_patch();

  FigureView* view_ = make_view("diagram", tr("Diagram of the model"));
  Follower* follower_ = make_follower(tr("Inferring"));
  Card* card_ = new Card(tr("Diagram"), view_);
  QWidget* next_;
  int patches_shown_ = 0;
};

}  // namespace patchscope
