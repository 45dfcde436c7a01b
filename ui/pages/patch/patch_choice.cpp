#include "ui/pages/patch/patch_choice.h"

#include <algorithm>

#include "ui/figures/views/kept_patches.h"

namespace patchscope {

void PatchChoice::choose(const Run& run, int number) {
  patch_ = kept_patch(run, number);
  place_.emplace(patch_, *run.preprocess);
  box_.reset();
  ++serial_;
  emit changed();
}

void PatchChoice::choose(const Run& run, QPoint box) {
  const PatchShape& shape = run.preprocess->shape;
  box_ = {std::clamp(box.x(), 0, photograph_.pixels->width - shape.width),
          std::clamp(box.y(), 0, photograph_.pixels->height - shape.height)};
  patch_ = place_.emplace(photograph_.pixels, box_->y(), box_->x()).patch(*run.preprocess);
  ++serial_;
  emit changed();
}

void PatchChoice::set_photograph(Photograph photograph) {
  photograph_ = std::move(photograph);
  box_.reset();
  ++photograph_serial_;
  emit changed();
}

void PatchChoice::set_encoding(Encoding encoding) {
  encoding_ = encoding;
  ++serial_;
  emit changed();
}

void PatchChoice::clear() {
  patch_ = {};
  place_.reset();
  set_photograph({});
}

PatchTab::PatchTab(Workspace& workspace, PatchChoice& choice, const QString& title)
    : ExplorePage(workspace, title), choice_(choice) {
  connect(&choice, &PatchChoice::changed, this, &PatchTab::request_refresh);
}

Follower* PatchTab::make_patch_follower(const QString& activity) {
  Follower* follower = make_follower(activity);
  follower->set_patient();
  return follower;
}

Scene PatchTab::scene() const {
  Scene scene = ExplorePage::scene();
  scene.options.encoding = choice_.encoding();
  return scene;
}

void PatchTab::ask() {
  if (!choice_.patch().empty()) ask_about_patch();
}

}  // namespace patchscope

#include "moc_patch_choice.cpp"
