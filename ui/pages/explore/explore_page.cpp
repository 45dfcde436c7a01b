#include "ui/pages/explore/explore_page.h"

#include <algorithm>
#include <utility>

#include "ui/pages/display_choice.h"
#include "ui/widgets/labels.h"

namespace patchscope {

ExplorePage::ExplorePage(Workspace& workspace, const QString& title, const QString& purpose)
    : Page(workspace, title, purpose) {
  connect(&DisplayChoice::of(workspace), &DisplayChoice::changed, this, [this] {
    for (Follower* follower : followers_) follower->reset();
    request_refresh();
  });
}

bool ExplorePage::applies(const Document& document) const {
  if (std::exchange(judged_generation_, document.generation()) != document.generation()) {
    suited_ = suits(document.run());
  }
  return suited_;
}

FigureView* ExplorePage::make_view(const QString& name, const QString& description) {
  FigureView* view = views_.emplace_back(new FigureView);
  view->setObjectName(name);
  view->set_export_name(name);
  view->setAccessibleName(description);
  connect(view, &FigureView::picked, this,
          [this](const Hit& hit) { pick(hit.group ? hit.group : hit.item); });
  connect(view, &FigureView::activated, this, [this](const Hit& hit) {
    pick(hit.item);
    if (hit.item.kind == Item::Kind::patch) emit workspace().request_page(tr("Patch"));
  });
  return view;
}

Follower* ExplorePage::make_follower(const QString& activity, Pace pace) {
  return followers_.emplace_back(new Follower(activity, pace == Pace::quick ? 0.15 : 0.05));
}

QComboBox* ExplorePage::make_choice(const QString& name, const QString& help,
                                    const QStringList& items) {
  auto* choice = new QComboBox;
  choice->setObjectName(name);
  choice->setAccessibleName(name);
  choice->setToolTip(tooltip(help));
  choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  choice->addItems(items);
  connect(choice, &QComboBox::activated, this, &ExplorePage::request_refresh);
  return choice;
}

QComboBox* ExplorePage::make_role_choice() {
  QComboBox* choice = make_choice(
      tr("View"),
      tr("A basis function is what a vector adds to the picture (de-whitened). A filter is the "
         "weight that it gives to each pixel (through the whitening)."),
      {tr("Basis"), tr("Filter")});
  connect(choice, &QComboBox::activated, this, [this](int index) {
    DisplayChoice::of(workspace()).choose_role(static_cast<BankRole>(index));
  });
  return choice;
}

Scene ExplorePage::scene() const {
  return {.run = document().shown_run(), .options = shown_scene(workspace()).options};
}

BankRole ExplorePage::role(int bank) const {
  return DisplayChoice::of(workspace()).role().value_or(banks_.at(bank).role);
}

int ExplorePage::grouping() const {
  return selection().grouping < std::ssize(groupings_) ? selection().grouping : 0;
}

int ExplorePage::group() const {
  return std::clamp(selection().group, 0, groupings_.at(grouping()).weights.rows() - 1);
}

void ExplorePage::restart() {
  for (Follower* follower : followers_) follower->reset();
  for (FigureView* view : views_) view->set_figure(nullptr);
  outlined_.reset();
}

void ExplorePage::refresh() {
  // Only a change of settings, such as another prior, can add or remove a grouping.
  if (const Settings& settings = document().shown()->settings; outlined_ != settings) {
    outlined_ = settings;
    banks_ = model()->banks();
    groupings_ = model()->groupings();
    outline_changed();
  }
  ask();
}

void ExplorePage::show_selection() {
  const Selection& chosen = selection();
  for (FigureView* view : views_) {
    view->set_highlighted({{Item::Kind::filter, chosen.bank, chosen.filter},
                           {Item::Kind::group, chosen.grouping, chosen.group},
                           {Item::Kind::patch, 0, chosen.patch}});
  }
  refresh();
}

void ExplorePage::pick(const Item& item) {
  if (item.kind == Item::Kind::filter) workspace().select_filter(item.set, item.index);
  if (item.kind == Item::Kind::group) workspace().select_group(item.set, item.index);
  if (item.kind == Item::Kind::patch) workspace().select_patch(item.index);
}

}  // namespace patchscope
