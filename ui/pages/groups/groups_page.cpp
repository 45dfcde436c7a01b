#include "ui/pages/groups/groups_page.h"

#include <map>

#include "ui/figures/views/grouping_views.h"
#include "ui/pages/explore/arrangement.h"
#include "ui/pages/groups/chance_line.h"
#include "ui/pages/groups/columns_tab.h"
#include "ui/pages/groups/group_panel.h"
#include "ui/pages/groups/group_stability_tab.h"
#include "ui/pages/groups/photograph_tab.h"
#include "ui/text.h"

namespace patchscope {
namespace {

/// One figure of the selected grouping, over a sentence on how to read it.
class GroupingTab : public ExplorePage {
 public:
  using Draw = std::function<FigurePtr(const Scene&, int grouping, const Progress&)>;

  GroupingTab(Workspace& workspace, const QString& title, const QString& hint, Draw draw = {})
      : ExplorePage(workspace, title),
        view_(make_view(title.toLower(), hint)),
        draw_(std::move(draw)) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addWidget(view_, 1);
    layout->addWidget(follower_);
    layout->addWidget(hint_label(hint));
  }

 protected:
  void ask() override {
    if (groupings().empty()) return;
    name_export();
    follow(follower_, view_, {grouping()},
           [draw = draw_, index = grouping()](const Scene& drawn, const Progress& progress) {
             return draw(drawn, index, progress);
           });
  }

  void name_export() {
    view_->set_export_name(view_->objectName() + "-" + to_qt(groupings()[grouping()].id));
  }

  FigureView* view_;
  Follower* follower_ = make_follower(tr("Measuring"));

 private:
  Draw draw_;
};

/// Each map starts from the last one, so that it holds still while the model learns.
class MapTab : public GroupingTab {
 public:
  explicit MapTab(Workspace& workspace)
      : GroupingTab(workspace, tr("Map"), tr("Filters that are tied together lie together.")) {}

 private:
  void restart() override {
    GroupingTab::restart();
    places_.clear();
  }

  void ask() override {
    if (groupings().empty()) return;
    name_export();
    const int index = grouping();
    follower_->follow(
        document(), {index},
        [index, drawn = scene(), previous = places_[index]](const Progress& progress) {
          return filter_map_figure(drawn, index, previous, progress);
        },
        [this, index](FilterMap map) {
          places_[index] = std::move(map.places);
          view_->set_figure(std::move(map.figure));
        });
  }

  std::map<int, Matrix> places_;
};

}  // namespace

GroupsPage::GroupsPage(Workspace& workspace)
    : ExplorePage(workspace, tr("Groups"),
                  tr("Which filters the model ties together, and what they have in common. Click a "
                     "group to see where its members lie.")),
      chooser_(new GroupChooser(workspace)),
      star_(new StarButton(workspace)),
      panel_(new GroupPanel(workspace)),
      photograph_(new PhotographTab(workspace)) {
  const std::vector<Page*> tabs = {
      new ColumnsTab(workspace),
      photograph_,
      new GroupingTab(workspace, tr("Coupling"),
                      tr("How strongly each pair of filters is tied. Blocks on the diagonal "
                         "are clusters."),
                      coupling_figure),
      new MapTab(workspace),
      new GroupingTab(workspace, tr("Coherence"),
                      tr("How far each group's three partners lie from its leader. Coherence "
                         "is 1 where they agree, and 0 where shuffled filters do as well."),
                      coherence_figure),
      new GroupStabilityTab(workspace)};

  auto* controls = new QHBoxLayout;
  controls->addWidget(chooser_);
  controls->addWidget(star_);
  controls->addSpacing(6);
  add_labelled(controls, tr("View"), role_);
  controls->addStretch();
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addLayout(controls);
  layout->addWidget(meaning_);
  layout->addWidget(new ChanceLine(workspace));
  layout->addWidget(side_by_side(tabbed_card(tabs_, tabs), panel_, 2, 1), 1);

  connect(&workspace, &Workspace::request_page, this, [this, tabs](const QString& wanted) {
    const auto tab = std::ranges::find(tabs, wanted, &Page::title);
    if (tab == tabs.end()) return;
    tabs_->setCurrentWidget(*tab);
    emit this->workspace().request_page(title());
  });
}

bool GroupsPage::suits(const Run& run) const { return !run.model().groupings().empty(); }

void GroupsPage::outline_changed() {
  chooser_->set_groupings(groupings());
  panel_->setVisible(can_fit_gabors(run()));
  tabs_->setTabVisible(tabs_->indexOf(photograph_), takes_photographs(run()));
}

void GroupsPage::ask() {
  if (groupings().empty()) return;
  chooser_->show_group(grouping(), group());
  role_->setCurrentIndex(static_cast<int>(role(groupings()[grouping()].bank)));
  star_->show_group(groupings()[grouping()], group());
  meaning_->setText(to_qt(groupings()[grouping()].meaning));
  if (selection().focus == Selection::Focus::none) workspace().select_group(grouping(), group());
}

}  // namespace patchscope
