#include "ui/pages/patch/patch_picker.h"

#include <utility>

#include "ui/figures/views/kept_patches.h"
#include "ui/pages/explore/arrangement.h"

namespace patchscope {
namespace {

constexpr int kOfferedAtOnce = 25;

}  // namespace

PatchPicker::PatchPicker(Workspace& workspace, PatchChoice& choice)
    : ExplorePage(workspace, tr("Patch picker")), choice_(choice) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(8);
  layout->addWidget(make_data_card(), 1);
  layout->addWidget(make_photograph_card(), 1);
  QComboBox* encoding = make_choice(tr("Latents"),
                                    tr("Which latents stand for the patch. The posterior's mean is "
                                       "of the size that the prior expects. Its mode "
                                       "reconstructs best, but makes c small and d large. Hidden "
                                       "units show their probabilities either way."),
                                    {tr("Posterior mean"), tr("Posterior mode")});
  connect(encoding, &QComboBox::activated, this, [this](int index) {
    choice_.set_encoding(index == 0 ? Encoding::mean : Encoding::mode);
  });
  auto* row = new QHBoxLayout;
  add_labelled(row, tr("Latents"), encoding);
  row->addStretch();
  layout->addLayout(row);
  connect(&choice, &PatchChoice::changed, this, &PatchPicker::show_choice);
  // At once: a tab must never meet a patch of another run.
  connect(&workspace, &Workspace::changed, this, [this] {
    const int generation = this->workspace().current() ? document().generation() : -1;
    if (std::exchange(generation_, generation) == generation) return;
    photographs_->clear();
    choice_.clear();
  });
}

QWidget* PatchPicker::make_data_card() {
  auto* more = new QPushButton(tr("More"));
  more->setToolTip(
      tooltip(tr("Offers other held-out patches, whose edges are less and less clear.")));
  connect(more, &QPushButton::clicked, this, [this] {
    first_offered_ += kOfferedAtOnce;
    if (first_offered_ >= std::ssize(offered_)) first_offered_ = 0;
    show_patches();
  });
  data_card_ = new Card(tr("From the data"), patches_);
  data_card_->add_control(more);
  return data_card_;
}

QWidget* PatchPicker::make_photograph_card() {
  canvas_->setObjectName("photograph");
  canvas_->setAccessibleName(tr("Photograph"));
  canvas_->setToolTip(tooltip(tr("Drag the box, or move it with the arrow keys.")));
  connect(canvas_, &PixelCanvas::touched, this, [this](const QPoint& pixel) {
    const PatchShape& shape = run().preprocess->shape;
    move_box(pixel - QPoint(shape.width / 2, shape.height / 2));
  });
  connect(canvas_, &PixelCanvas::nudged, this, [this](const QPoint& step) {
    move_box(choice_.box().value_or(choice_.photograph().picture.rect().center()) + step);
  });

  connect(photographs_, &PhotographList::loaded, this, [this](const Photograph& photograph) {
    const bool boxed = choice_.box().has_value();
    choice_.set_photograph(photograph);
    if (boxed) move_box(photograph.picture.rect().center());
  });

  photograph_card_ = new Card(tr("From a photograph"));
  photograph_card_->body()->addWidget(photographs_);
  photograph_card_->body()->addWidget(canvas_, 1);
  return photograph_card_;
}

void PatchPicker::restart() {
  ExplorePage::restart();
  generation_ = document().generation();
  seen_patch_ = -1;
  first_offered_ = 0;
  offered_ = striking_patches(run(), kept_count(run()));
  show_patches();

  photograph_card_->setVisible(takes_photographs(run()));
  if (takes_photographs(run())) photographs_->list_for(run());
}

void PatchPicker::ask() {
  if (kept_count(run()) == 0) return;
  if (selection().patch < 0 && choice_.patch().empty()) {
    workspace().select_patch(offered_.empty() ? 0 : offered_.front());
  }
  const int patch = selection().patch;
  if (std::exchange(seen_patch_, patch) != patch && patch >= 0) choice_.choose(run(), patch);
}

void PatchPicker::show_patches() {
  const int count = std::min<int>(kOfferedAtOnce, std::ssize(offered_) - first_offered_);
  const auto first = offered_.begin() + first_offered_;
  patches_->set_figure(make_figure(kept_mosaic(run(), {first, first + count})));
}

void PatchPicker::show_choice() {
  canvas_->set_picture(choice_.photograph().picture);
  QRect box;
  if (const std::optional<QPoint>& corner = choice_.box()) {
    box = {*corner, QSize(run().preprocess->shape.width, run().preprocess->shape.height)};
  }
  canvas_->set_box(box);
}

void PatchPicker::move_box(const QPoint& box) {
  if (!choice_.photograph().pixels) return;
  choice_.choose(run(), box);
  workspace().select_patch(-1);
}

}  // namespace patchscope
