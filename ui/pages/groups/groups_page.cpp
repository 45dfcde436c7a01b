#include "ui/pages/groups/groups_page.h"

#include <QTabWidget>
#include <map>

#include "ui/figures/views/grouping_views.h"
#include "ui/pages/explore/arrangement.h"
#include "ui/pages/groups/chance_line.h"
#include "ui/pages/groups/columns_tab.h"
#include "ui/pages/groups/group_panel.h"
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
    view_->set_wheel_zooms(true);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addWidget(view_, 1);
    layout->addWidget(follower_);
    layout->addWidget(hint_label(hint));
  }

 protected:
  void ask() override {
    if (groupings().empty()) return;
    follow(follower_, view_, {grouping()},
           [draw = draw_, index = grouping()](const Scene& drawn, const Progress& progress) {
             return draw(drawn, index, progress);
           });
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
      panel_(new GroupPanel(workspace)) {
  const std::vector<Page*> tabs = {
      new ColumnsTab(workspace),
      new GroupingTab(workspace, tr("Coupling"),
                      tr("How strongly each pair of filters is tied. Blocks on the diagonal "
                         "are clusters."),
                      coupling_figure),
      new MapTab(workspace),
      new GroupingTab(workspace, tr("Coherence"),
                      tr("How far each group's three runners-up lie from its leader. Coherence "
                         "is 1 where they agree, and 0 where shuffled filters do as well."),
                      coherence_figure)};

  auto* controls = new QHBoxLayout;
  controls->addWidget(chooser_);
  add_labelled(controls, tr("View"), role_);
  controls->addWidget(meaning_, 1);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addLayout(controls);
  layout->addWidget(new ChanceLine(workspace));
  layout->addWidget(side_by_side(tabbed_card(new QTabWidget, tabs), panel_, 5, 3), 1);
}

bool GroupsPage::suits(const Run& run) const { return !run.model().groupings().empty(); }

void GroupsPage::outline_changed() {
  chooser_->set_groupings(groupings());
  panel_->setVisible(can_fit_gabors(run()));
}

void GroupsPage::ask() {
  if (groupings().empty()) return;
  chooser_->show_group(grouping(), group());
  role_->setCurrentIndex(static_cast<int>(role(groupings()[grouping()].bank)));
  meaning_->set_text(to_qt(groupings()[grouping()].meaning));
  if (selection().focus == Selection::Focus::none) workspace().select_group(grouping(), group());
}

}  // namespace patchscope
