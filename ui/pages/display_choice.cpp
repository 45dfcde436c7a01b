#include "ui/pages/display_choice.h"

namespace patchscope {

DisplayChoice& DisplayChoice::of(Workspace& workspace) {
  auto* choice = workspace.findChild<DisplayChoice*>(QString(), Qt::FindDirectChildrenOnly);
  return choice ? *choice : *new DisplayChoice(&workspace);
}

void DisplayChoice::choose_role(BankRole role) {
  role_ = role;
  emit changed();
}

void DisplayChoice::choose_contrast(Contrast contrast) {
  contrast_ = contrast;
  emit changed();
}

Scene shown_scene(Workspace& workspace) {
  const DisplayChoice& choice = DisplayChoice::of(workspace);
  Scene scene{workspace.current()->run(), workspace.current()->shown()};
  scene.options.role = choice.role_;
  scene.options.equal_contrast = choice.contrast_ == Contrast::per_tile;
  // Otherwise each view decides, since patches that keep their brightness always share a scale.
  if (choice.contrast_ == Contrast::shared) scene.options.contrast = Contrast::shared;
  return scene;
}

}  // namespace patchscope

#include "moc_display_choice.cpp"
