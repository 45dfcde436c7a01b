#pragma once

#include "ui/pages/patch/patch_choice.h"
#include "ui/pages/patch/pixel_canvas.h"

namespace patchscope {

/// The model's own reconstructions of the patch, and a mean image to paint on, which the patch's
/// inferred covariance spreads.
class CovarianceTab : public PatchTab {
 public:
  CovarianceTab(Workspace& workspace, PatchChoice& choice);

 private:
  QWidget* make_easel();
  void restart() override;
  void ask_about_patch() override;
  void dab(const QPoint& pixel, bool dark);
  void show_paint();

  FigureView* reconstructions_ = make_view("reconstructions", tr("Reconstructions of the patch"));
  Follower* reconstructing_ = make_patch_follower(tr("Reconstructing"));

  QWidget* easel_ = nullptr;
  PixelCanvas* canvas_ = new PixelCanvas;
  FigureView* spread_ = make_view("spread", tr("The paint, spread by the covariance"));
  Follower* inferring_ = make_patch_follower(tr("Inferring"));
  Matrix paint_;       ///< (1, D)
  Matrix covariance_;  ///< Empty until it is known.
  QPoint brush_;
};

}  // namespace patchscope
