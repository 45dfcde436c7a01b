#include "ui/pages/model_page.h"

#include <QPushButton>

#include "ui/figures/views/diagram_views.h"
#include "ui/figures/views/kept_patches.h"
#include "ui/text.h"

namespace patchscope {

ModelPage::ModelPage(Workspace& workspace)
    : ExplorePage(workspace, tr("Model"),
                  tr("How the model accounts for one patch. Point at a symbol to light it up. "
                     "Orange is positive and blue negative.")) {
  auto* next = new QPushButton(tr("Another Patch"));
  next_ = next;
  view_->set_placeholder(tr("Inferring the patch’s latents…"));
  card_->add_control(next);
  card_->body()->addWidget(follower_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(card_);

  connect(next, &QPushButton::clicked, this, &ModelPage::show_next_patch);
  connect(view_, &FigureView::hovered, this,
          [this](const Item& item) { view_->set_highlighted({item}); });
  connect(view_, &FigureView::picked, this,
          [this](const Hit& hit) { view_->set_highlighted({hit.item}); });
}

void ModelPage::restart() {
  ExplorePage::restart();
  patches_shown_ = 0;
  next_->setHidden(run().patches->held_out.empty());
}

void ModelPage::ask() {
  card_->set_note(to_qt(model()->summary().citation));
  follow(follower_, view_, {selection().patch},
         [patch = selection().patch](Scene drawn, const Progress& progress) {
           drawn.options.patch = patch;
           return diagram_figure(drawn, progress);
         });
}

void ModelPage::show_next_patch() {
  constexpr int kPatchesOffered = 100;
  const std::vector<int> patches = striking_patches(run(), kPatchesOffered);
  workspace().select_patch(patches[++patches_shown_ % patches.size()]);
}

}  // namespace patchscope
