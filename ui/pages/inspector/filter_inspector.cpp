#include "ui/pages/inspector/filter_inspector.h"

#include "core/analysis/groups/members.h"
#include "ui/figures/views/one_group_views.h"
#include "ui/pages/explore/arrangement.h"
#include "ui/text.h"

namespace patchscope {
namespace {

constexpr int kLinksAGrouping = 4;
constexpr int kLinkColumns = 2;

}  // namespace

FilterInspector::FilterInspector(Workspace& workspace) : ExplorePage(workspace, tr("Filter")) {
  auto* measured = new QVBoxLayout(on_patches_);
  measured->setContentsMargins({});
  add_section(measured, tr("Driven most by"), drivers_);
  add_section(measured, {}, histogram_);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->addWidget(heading_);
  column->addWidget(follower_);
  add_section(column, {}, pictures_);
  add_section(column, {}, facts_);
  column->addWidget(on_patches_);
  add_section(column, tr("Spectrum"), spectrum_);
  column->addWidget(held_by_);
  column->addLayout(link_grid_);
}

void FilterInspector::restart() {
  ExplorePage::restart();
  study_.reset();
}

void FilterInspector::ask() {
  const int bank = selection().bank;
  const int filter = selection().filter;
  if (filter < 0) return;
  heading_->setText(QStringLiteral("%1 %2").arg(to_qt(banks().at(bank).symbol)).arg(filter));
  follower_->follow(
      document(), {bank},
      [bank, drawn = scene()](const Progress& /*progress*/) { return BankStudy(drawn, bank); },
      [this](BankStudy study) {
        study_ = std::move(study);
        shown_ = -1;
        request_refresh();
      });
  if (study_ && study_->index == bank && shown_ != filter) show_filter(filter);
}

void FilterInspector::show_filter(int filter) {
  shown_ = filter;
  const FilterPortrait portrait = filter_portrait(*study_, filter);
  pictures_->set_figure(portrait.pictures);
  facts_->set_figure(portrait.facts);
  spectrum_->set_figure(portrait.spectrum);
  histogram_->set_figure(portrait.histogram);
  drivers_->set_figure(portrait.drivers);
  on_patches_->setVisible(portrait.histogram != nullptr);
  show_groups(filter);
}

void FilterInspector::show_groups(int filter) {
  int used = 0;
  for (int index = 0; index < std::ssize(study_->groupings); ++index) {
    const Grouping& groups = study_->groupings[index];
    if (groups.bank != study_->index) continue;
    for (const Membership& place : groups_holding(groups, filter, kLinksAGrouping)) {
      Link& next = link(used++);
      next.grouping = index;
      next.group = place.group;
      const QString share = QString::number(qRound(100 * place.weight)) + "%";
      next.button->setText(QStringLiteral("%1 %2 · %3")
                               .arg(to_qt(groups.symbol), QString::number(place.group),
                                    place.rank == 0 ? tr("leads") : share));
      next.button->setToolTip(tooltip(tr("Member %1 of %2, with %3 of the leader's weight.")
                                          .arg(place.rank + 1)
                                          .arg(group_name(groups, place.group), share)));
    }
  }
  for (int index = 0; index < std::ssize(links_); ++index) {
    links_[index].button->setVisible(index < used);
  }
  held_by_->setVisible(used > 0);
}

FilterInspector::Link& FilterInspector::link(int index) {
  if (index == std::ssize(links_)) {
    auto* button = new QPushButton;
    link_grid_->addWidget(button, index / kLinkColumns, index % kLinkColumns);
    connect(button, &QPushButton::clicked, this, [this, index] {
      workspace().select_group(links_[index].grouping, links_[index].group);
    });
    links_.push_back({button});
  }
  return links_[index];
}

}  // namespace patchscope
