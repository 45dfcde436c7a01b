#include "ui/pages/patch/experiment_tabs.h"

#include <QBoxLayout>
#include <QPushButton>

#include "ui/figures/views/kept_patches.h"
#include "ui/figures/views/patch_views.h"
#include "ui/widgets/labels.h"

namespace patchscope {

ContributionsTab::ContributionsTab(Workspace& workspace, PatchChoice& choice)
    : PatchTab(workspace, choice, tr("Parts")), chooser_(new GroupChooser(workspace)) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 6, 0, 0);
  layout->addWidget(chooser_, 0, Qt::AlignLeft);
  layout->addWidget(view_, 1);
  layout->addWidget(follower_);
}

void ContributionsTab::ask_about_patch() {
  if (groupings().empty()) return;
  chooser_->show_group(grouping(), group());
  follow(
      follower_, view_, {choice().serial(), grouping()},
      [patch = choice().patch(), index = grouping()](const Scene& drawn, const Progress& progress) {
        return contributions_figure(drawn, index, encode_in(drawn, patch, progress));
      });
}

RedrawTab::RedrawTab(Workspace& workspace, PatchChoice& choice)
    : PatchTab(workspace, choice, tr("Redraw")) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 6, 0, 0);
  const auto add_part = [&](const QString& hint, const QString& action, FigureView* view,
                            Follower* follower) {
    auto* button = new QPushButton(action);
    auto* row = new QHBoxLayout;
    row->addWidget(hint_label(hint), 1);
    row->addWidget(button);
    layout->addLayout(row);
    layout->addWidget(view, 1);
    layout->addWidget(follower);
    connect(button, &QPushButton::clicked, this, &RedrawTab::request_refresh);
    return button;
  };
  connect(
      add_part(tr("Each row draws one kind of latent afresh from the model, and holds the rest."),
               tr("Draw Again"), redraws_, redrawing_),
      &QPushButton::clicked, this, [this] { ++seed_; });
  connect(add_part(tr("Each patch takes one kind of latent from the other."),
                   tr("Keep as the Other"), swaps_, swapping_),
          &QPushButton::clicked, this, [this] {
            other_ = this->choice().patch();
            ++others_;
          });
}

void RedrawTab::restart() {
  PatchTab::restart();
  other_ = {};
}

void RedrawTab::ask_about_patch() {
  const Matrix& patch = choice().patch();
  if (other_.empty()) {
    const std::vector<int> striking = striking_patches(run(), 2);
    other_ = striking.empty() ? patch : kept_patch(run(), striking.back());
  }
  follow(redrawing_, redraws_, {choice().serial(), seed_},
         [patch, seed = seed_](Scene drawn, const Progress& progress) {
           drawn.options.seed = seed;
           return redraws_figure(drawn, encode_in(drawn, patch, progress));
         });
  follow(swapping_, swaps_, {choice().serial(), others_},
         [patch, other = other_](const Scene& drawn, const Progress& progress) {
           return swaps_figure(drawn, encode_in(drawn, patch, progress),
                               encode_in(drawn, other, progress));
         });
}

StabilityTab::StabilityTab(Workspace& workspace, PatchChoice& choice)
    : PatchTab(workspace, choice, tr("Stability")),
      motion_(make_choice(tr("Movement"), tr("How the patch is moved."),
                          {tr("Shift sideways"), tr("Shift up and down"), tr("Rotate")})),
      edges_(hint_label()) {
  auto* row = new QHBoxLayout;
  row->addWidget(motion_);
  row->addWidget(edges_, 1);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 6, 0, 0);
  layout->addLayout(row);
  layout->addWidget(view_, 1);
  layout->addWidget(follower_);
  layout->addWidget(
      hint_label(tr("A stable latent has a flat curve. The dashed one, for the filters' "
                    "magnitudes alone, is the one to beat.")));
}

void StabilityTab::ask_about_patch() {
  const std::optional<PatchPlace>& place = choice().place();
  if (!place) return;
  edges_->setText(choice().box() ? tr("The photograph fills the edges.")
                                 : tr("The patch is mirrored at its edges."));
  const auto motion = static_cast<Motion>(motion_->currentIndex());
  follow(follower_, view_, {choice().serial(), motion_->currentIndex()},
         [place = *place, motion](const Scene& drawn, const Progress& progress) {
           return stability_figure(drawn, place, motion, progress);
         });
}

}  // namespace patchscope
