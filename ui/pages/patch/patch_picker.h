#pragma once

#include <QPushButton>

#include "ui/pages/explore/photograph_list.h"
#include "ui/pages/patch/patch_choice.h"
#include "ui/pages/patch/pixel_canvas.h"
#include "ui/widgets/card.h"

namespace patchscope {

/// Offers patches of the data, and a photograph on which to drag a box.
class PatchPicker : public ExplorePage {
 public:
  PatchPicker(Workspace& workspace, PatchChoice& choice);

 private:
  QWidget* make_data_card();
  QWidget* make_photograph_card();

  void restart() override;
  void ask() override;
  void show_patches();
  void show_choice();

  void move_box(const QPoint& box);

  PatchChoice& choice_;
  FigureView* patches_ = make_view("patches", tr("Patches to choose from"));
  Card* data_card_ = nullptr;
  Card* photograph_card_ = nullptr;
  PhotographList* photographs_ = new PhotographList;
  PixelCanvas* canvas_ = new PixelCanvas;

  std::vector<int> offered_;  ///< All the patches on offer, the most striking first.
  int first_offered_ = 0;
  int seen_patch_ = -1;
  int generation_ = -1;
};

}  // namespace patchscope
