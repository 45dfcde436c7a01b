#include "ui/pages/groups/group_panel.h"

#include "ui/pages/explore/arrangement.h"

namespace patchscope {

GroupPanel::GroupPanel(Workspace& workspace) : ExplorePage(workspace, tr("Selected group")) {
  QBoxLayout* column = nullptr;
  card_ = new Card(tr("Group"), scrolling_column(column));
  add_section(column, {}, positions_);
  add_section(column, {}, polar_);
  column->addStretch();
  card_->body()->addWidget(fitting_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(card_);
}

void GroupPanel::restart() {
  ExplorePage::restart();
  fitted_.reset();
  card_->set_note({});
}

void GroupPanel::ask() {
  if (groupings().empty() || !can_fit_gabors(run())) return;
  const int index = grouping();
  card_->set_title(group_name(groupings()[index], group()));
  fitting_->follow(
      document(), {index},
      [index, drawn = scene()](const Progress& progress) {
        const Grouping groups = drawn.model().groupings().at(index);
        return Fitted{index, groups, fit_bank(drawn, groups.bank, progress)};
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
  card_->set_note(fitted_->bank.tally());
}

}  // namespace patchscope
