#include "ui/pages/groups/group_panel.h"

namespace patchscope {

GroupPanel::GroupPanel(Workspace& workspace) : ExplorePage(workspace, tr("Selected group")) {
  card_ = new Card(tr("Group"));
  for (FigureView* view : {positions_, polar_}) {
    view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    card_->body()->addWidget(view, 1);
  }
  card_->body()->addWidget(tally_);
  card_->body()->addWidget(fitting_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(card_);
}

void GroupPanel::restart() {
  ExplorePage::restart();
  fitted_.reset();
  card_->set_note({});
  tally_->clear();
}

void GroupPanel::ask() {
  if (groupings().empty() || !can_fit_gabors(run())) return;
  const int index = grouping();
  card_->set_title(group_name(groupings()[index], group()));
  fitting_->follow(
      document(), {index},
      [index, drawn = scene()](const Progress& progress) {
        const Grouping groups = drawn.model().groupings().at(index);
        const FittedBank bank = fit_bank(drawn, groups.bank, progress);
        return Fitted{index, groups, bank, group_scores(groups, bank.fits)};
      },
      [this](Fitted fitted) {
        fitted_ = std::move(fitted);
        plotted_group_ = -1;
        request_refresh();
      });
  show_weights();
}

void GroupPanel::show_weights() {
  if (!fitted_ || fitted_->index != grouping() || plotted_group_ == group()) return;
  plotted_group_ = group();
  const WeightPlots plots = weight_plots(fitted_->grouping, group(), fitted_->bank);
  positions_->set_figure(plots.positions);
  polar_->set_figure(plots.polar);
  card_->set_note(score_text(fitted_->scores.at(group())));
  tally_->setText(tr("Filters: %1").arg(fitted_->bank.tally()));
}

}  // namespace patchscope
