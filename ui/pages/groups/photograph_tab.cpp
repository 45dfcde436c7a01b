#include "ui/pages/groups/photograph_tab.h"

#include <utility>

#include "ui/figures/views/group_choice.h"
#include "ui/pages/explore/arrangement.h"
#include "ui/widgets/labels.h"

namespace patchscope {

PhotographTab::PhotographTab(Workspace& workspace) : ExplorePage(workspace, name()) {
  const ActivityOverlay::Look usual;
  opacity_ = make_slider(tr("Opacity"), tr("How much the colours cover the photograph."), 0, 100,
                         qRound(100 * usual.opacity));
  threshold_ = make_slider(
      tr("Threshold"), tr("The percentile of a group's activity above which a place is coloured."),
      50, 99, qRound(100 * (1 - usual.top_fraction)));
  view_->set_placeholder(tr("Scanning the photograph…"));
  colouring_.set_duty(1);

  auto* controls = new QHBoxLayout;
  controls->addWidget(photographs_, 1);
  controls->addSpacing(6);
  add_labelled(controls, tr("Opacity"), opacity_);
  add_labelled(controls, tr("Threshold"), threshold_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 6, 0, 0);
  layout->addLayout(controls);
  layout->addWidget(view_, 1);
  layout->addWidget(scanning_);
  layout->addWidget(
      hint_label(tr("Star groups to see up to %1 at once.").arg(ActivityOverlay::kMostLayers)));

  connect(photographs_, &PhotographList::loaded, this, [this](const Photograph& photograph) {
    photograph_ = photograph;
    ++photographs_read_;
    view_->zoom_to_fit();
    request_refresh();
  });
}

QSlider* PhotographTab::make_slider(const QString& name, const QString& help, int low, int high,
                                    int value) {
  auto* slider = new QSlider(Qt::Horizontal);
  slider->setObjectName(name);
  slider->setToolTip(tooltip(help));
  slider->setRange(low, high);
  slider->setValue(value);
  slider->setFixedWidth(70);
  connect(slider, &QSlider::valueChanged, this, &PhotographTab::request_refresh);
  return slider;
}

void PhotographTab::restart() {
  ExplorePage::restart();
  colouring_.cancel();
  photograph_ = {};
  mapped_.clear();
  photographs_->clear();
  if (takes_photographs(run())) photographs_->list_for(run());
}

void PhotographTab::ask() {
  if (groupings().empty() || !photograph_.pixels) return;
  const Follower::Question question = {photographs_read_, grouping()};
  scanning_->follow(
      document(), question,
      [model = model(), index = grouping(), preprocess = run().preprocess,
       pixels = photograph_.pixels](const Progress& progress) {
        return std::make_shared<const ActivityMaps>(
            activity_maps(*model, index, *preprocess, *pixels, progress));
      },
      [this, question](std::shared_ptr<const ActivityMaps> maps) {
        maps_ = std::move(maps);
        mapped_ = question;
        coloured_.clear();
        request_refresh();
      });
  if (mapped_ == question) colour_photograph();
}

void PhotographTab::colour_photograph() {
  // The starred groups come first, and so keep their colours while the selection changes.
  std::vector<int> groups = starred_groups(run(), groupings()[grouping()]);
  groups.resize(std::min<std::size_t>(groups.size(), ActivityOverlay::kMostLayers));
  if (std::ranges::count(groups, group()) == 0) {
    if (groups.size() == ActivityOverlay::kMostLayers) groups.pop_back();
    groups.push_back(group());
  }
  Follower::Question question = groups;
  question.insert(question.end(), {opacity_->value(), threshold_->value()});
  if (std::exchange(coloured_, question) == question) return;
  const ActivityOverlay::Look look{opacity_->value() / 100.0, (100 - threshold_->value()) / 100.0};
  colouring_.keep_up(
      [maps = maps_, named = Grouping{.symbol = groupings()[grouping()].symbol}, groups, look,
       photograph = photograph_, patch = run().preprocess->shape](const Progress& /*progress*/) {
        return activity_figure(*maps, named, groups, photograph, patch, look);
      },
      [this](FigurePtr figure) { view_->set_figure(std::move(figure)); });
}

}  // namespace patchscope
