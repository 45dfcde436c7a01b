#pragma once

#include <QLabel>

#include "ui/pages/explore/group_chooser.h"
#include "ui/pages/patch/patch_choice.h"

namespace patchscope {

/// What each group adds to the patch.
class ContributionsTab : public PatchTab {
 public:
  ContributionsTab(Workspace& workspace, PatchChoice& choice);

 private:
  void outline_changed() override { chooser_->set_groupings(groupings()); }
  void ask_about_patch() override;

  GroupChooser* chooser_;
  FigureView* view_ = make_view("contributions", tr("What the groups add"));
  Follower* follower_ = make_patch_follower(tr("Inferring"));
};

/// Holds one block of latents, and redraws the other or takes it from a second patch.
class RedrawTab : public PatchTab {
 public:
  RedrawTab(Workspace& workspace, PatchChoice& choice);

 private:
  void restart() override;
  void ask_about_patch() override;

  FigureView* redraws_ = make_view("redraws", tr("The patch with latents drawn afresh"));
  FigureView* swaps_ = make_view("swaps", tr("Two patches with their latents swapped"));
  Follower* redrawing_ = make_patch_follower(tr("Sampling"));
  Follower* swapping_ = make_patch_follower(tr("Inferring"));
  Matrix other_;
  int others_ = 0;  ///< Counts the changes of `other_`.
  int seed_ = 0;
};

/// How the latents change as the patch is shifted or rotated.
class StabilityTab : public PatchTab {
 public:
  StabilityTab(Workspace& workspace, PatchChoice& choice);

 private:
  void ask_about_patch() override;

  QComboBox* motion_;
  QLabel* edges_;
  FigureView* view_ = make_view("stability", tr("Stability of the latents"));
  Follower* follower_ = make_patch_follower(tr("Inferring"));
};

}  // namespace patchscope
