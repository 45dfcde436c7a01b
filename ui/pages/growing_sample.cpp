#include "ui/pages/growing_sample.h"

#include <QPushButton>

#include "ui/figures/views/texture_views.h"

namespace patchscope {
namespace {

constexpr int kStepsPerPicture = 4;
/// Of one core, while the model trains.
constexpr double kGrowingDuty = 0.35;

}  // namespace

struct GrowingSample::Growth {
  std::shared_ptr<const ImageChain> chain;
  FigurePtr figure;
};

GrowingSample::GrowingSample(const QString& name) : Card(tr("Texture")), view_(new FigureView) {
  view_->setObjectName(name);
  view_->set_export_name("texture");
  view_->set_placeholder(tr("Drawing a sample…"));
  body()->addWidget(view_, 1);
  auto* again = new QPushButton(tr("New Sample"));
  again->setObjectName(name + "-again");
  again->setToolTip(tooltip(tr("Start again from Gaussian noise with the data’s power spectrum.")));
  add_control(again);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  connect(again, &QPushButton::clicked, this, &GrowingSample::begin_anew);
  connect(&job_, &Job::failed, this, &Card::set_note);
}

void GrowingSample::follow(Scene scene, bool training) {
  if (!scene_ || scene_->moment().model != scene.moment().model) {
    steps_left_ = scene.model().as<ImageModel>().chain_length();
  }
  scene_ = std::move(scene);
  job_.set_duty(training ? kGrowingDuty : 1);
  job_.set_threads(training ? 1 : 0);
  if (!job_.busy()) grow();
}

void GrowingSample::reset() {
  job_.cancel();
  scene_.reset();
  chain_ = nullptr;
  view_->set_figure(nullptr);
  set_note({});
}

void GrowingSample::showEvent(QShowEvent* event) {
  Card::showEvent(event);
  if (!job_.busy()) grow();
}

void GrowingSample::begin_anew() {
  if (!scene_) return;
  job_.cancel();
  ++seed_;
  chain_ = nullptr;
  steps_left_ = scene_->model().as<ImageModel>().chain_length();
  grow();
}

void GrowingSample::grow() {
  if (!scene_ || steps_left_ <= 0 || !isVisible()) return;
  job_.keep_up(
      [scene = *scene_, last = chain_, seed = seed_](const Progress& progress) {
        const auto& model = scene.model().as<ImageModel>();
        ImageChain chain = last ? *last : model.start_sample(kShownCanvas, seed, 0);
        if (last) model.advance(chain, kStepsPerPicture, 1, progress);
        FigurePtr figure = texture_figure(scene.run, chain.picture());
        return Growth{std::make_shared<ImageChain>(std::move(chain)), std::move(figure)};
      },
      [this](const Growth& growth) {
        if (std::exchange(chain_, growth.chain)) steps_left_ -= kStepsPerPicture;
        view_->set_figure(growth.figure);
        set_note(tr("Step %L1 of its Markov chain").arg(chain_->steps));
        grow();
      });
}

}  // namespace patchscope
