#pragma once

#include <QTabWidget>

#include "ui/pages/patch/patch_choice.h"

namespace patchscope {

/// One patch, and experiments on what the model makes of it.
class PatchPage : public ExplorePage {
 public:
  explicit PatchPage(Workspace& workspace);

 private:
  bool suits(const Run& run) const override;
  void outline_changed() override;
  void ask() override {}

  PatchChoice* choice_ = new PatchChoice(this);
  QTabWidget* tabs_ = new QTabWidget;
};

}  // namespace patchscope
