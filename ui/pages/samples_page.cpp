#include "ui/pages/samples_page.h"

#include <QPushButton>
#include <utility>

#include "ui/figures/views/model_views.h"
#include "ui/figures/views/sample_views.h"
#include "ui/pages/display_choice.h"

namespace patchscope {
namespace {

constexpr int kSamplesShown = 100;
/// An undirected model takes seconds over all the samples, so rougher plots come first.
constexpr int kSamplesForFirstPlots = 128;

FigureView* named_view(const QString& name) {
  auto* view = new FigureView;
  view->setObjectName(name);
  view->set_export_name(name);
  view->set_placeholder(QObject::tr("Drawing samples…"));
  return view;
}

}  // namespace

struct SamplesPage::Draw {
  Scene scene;
  Matrix samples;
  FigurePtr contrast;
  FigurePtr spectrum;
};

SamplesPage::SamplesPage(Workspace& workspace)
    : Page(workspace, tr("Samples"),
           tr("Patches that the model makes up, beside real ones. In a good model no statistic "
              "tells them apart.")),
      patches_(named_view("samples-and-data")),
      contrast_(named_view("samples-contrast")),
      spectrum_(named_view("samples-spectrum")),
      joint_(named_view("samples-joint")),
      patches_card_(new Card(tr("Samples beside data"), patches_)),
      texture_(new GrowingSample("samples-texture")),
      joint_card_(new Card(tr("Pairs of filters"), joint_)),
      statistics_(new QWidget),
      same_draws_(new QCheckBox(tr("Same draws"))),
      glancing_(new Follower(tr("Drawing samples"), 0.05)),
      measuring_(new Follower(tr("Drawing more for the plots"), 0.1)) {
  same_draws_->setObjectName("same-draws");
  same_draws_->setChecked(true);
  same_draws_->setToolTip(tooltip(tr(
      "Use the same random numbers in every frame, so that only the model changes the samples.")));
  auto* again = new QPushButton(tr("New Draws"));
  again->setObjectName("new-draws");
  patches_card_->add_control(same_draws_);
  patches_card_->add_control(again);
  patches_card_->body()->addWidget(glancing_);

  auto* row = new QHBoxLayout(statistics_);
  row->setContentsMargins({});
  row->setSpacing(8);
  row->addWidget(new Card(tr("Contrast"), contrast_), 3);
  row->addWidget(new Card(tr("Power spectrum"), spectrum_), 3);
  row->addWidget(joint_card_, 5);
  for (Card* card : {patches_card_, joint_card_}) {
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  }
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(8);
  layout->addWidget(patches_card_, 4);
  layout->addWidget(texture_, 4);
  layout->addWidget(measuring_);
  layout->addWidget(statistics_, 3);

  connect(&DisplayChoice::of(workspace), &DisplayChoice::changed, this, [this] {
    glancing_->reset();
    request_refresh();
  });
  connect(again, &QPushButton::clicked, this, &SamplesPage::draw_again);
  connect(patches_, &FigureView::picked, this, [this](const Hit& hit) {
    if (hit.item.kind == Item::Kind::patch) this->workspace().select_patch(hit.item.index);
  });
  connect(patches_, &FigureView::activated, this,
          [this] { emit this->workspace().request_page(tr("Patch")); });
}

void SamplesPage::restart() {
  texture_->reset();
  texture_->setVisible(model()->offers<ImageModel>());
  patches_card_->setVisible(texture_->isHidden());
  glancing_->reset();
  measuring_->reset();
  pairing_.cancel();
  draw_ = nullptr;
  for (FigureView* view : {patches_, contrast_, spectrum_, joint_}) view->set_figure(nullptr);
  statistics_->setHidden(run().patches->training.empty());
}

void SamplesPage::draw_again() {
  ++seed_;
  ++round_;
  request_refresh();
}

void SamplesPage::refresh() {
  if (!same_draws_->isChecked()) ++seed_;
  const Scene scene = shown_scene(workspace());
  const bool whole_images = scene.model().offers<ImageModel>();
  if (whole_images) {
    texture_->follow(scene, document().training());
  } else {
    glancing_->follow(
        document(), {round_},
        [scene, seed = seed_](const Progress& progress) {
          return samples_beside_data(scene, scene.model().sample(kSamplesShown, seed, progress));
        },
        [this](const FigurePtr& figure) { patches_->set_figure(figure); });
  }
  if (statistics_->isHidden()) return;
  const int count = draw_ || whole_images ? kSamplesForStatistics : kSamplesForFirstPlots;
  measuring_->follow(
      document(), {round_, count},
      [scene, count, seed = seed_](const Progress& progress) {
        const Matrix samples = samples_for_statistics(scene.model(), count, seed, progress);
        return std::make_shared<const Draw>(
            Draw{scene, samples, contrast_figure(scene, samples), spectrum_figure(scene, samples)});
      },
      [this](const std::shared_ptr<const Draw>& draw) {
        if (!std::exchange(draw_, draw)) request_refresh();
        contrast_->set_figure(draw->contrast);
        spectrum_->set_figure(draw->spectrum);
        refresh_joint();
      });
}

void SamplesPage::show_selection() {
  patches_->set_highlighted({{Item::Kind::patch, 0, selection().patch}});
  pairing_.cancel();
  refresh_joint();
}

void SamplesPage::refresh_joint() {
  // Out of sight, the selection may already be that of another run.
  if (!draw_ || !isVisible()) return;
  const int filter = selection().filter;
  const int bank = filter < 0 ? 0 : selection().bank;
  joint_card_->set_note(filter < 0 ? tr("The most dependent pairs")
                                   : tr("Filter %1 with its closest partners").arg(filter));
  pairing_.keep_up(
      [draw = draw_, bank, filter](const Progress&) {
        return joint_figure(draw->scene, draw->samples, bank, filter);
      },
      [this](const FigurePtr& figure) { joint_->set_figure(figure); });
}

}  // namespace patchscope
