#include "ui/pages/patch/covariance_tab.h"

#include <QGridLayout>
#include <QPushButton>
#include <algorithm>

#include "core/models/capabilities.h"
#include "ui/figures/views/covariance_views.h"
#include "ui/widgets/labels.h"

namespace patchscope {

CovarianceTab::CovarianceTab(Workspace& workspace, PatchChoice& choice)
    : PatchTab(workspace, choice, tr("Paint")) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 6, 0, 0);
  layout->addWidget(reconstructions_, 1);
  layout->addWidget(reconstructing_);
  layout->addWidget(make_easel(), 1);
  layout->addWidget(inferring_);
}

QWidget* CovarianceTab::make_easel() {
  canvas_->setObjectName("canvas");
  canvas_->setAccessibleName(tr("The mean image to paint on"));
  canvas_->setToolTip(tooltip(tr("The arrow keys move the brush, and Enter paints.")));
  connect(canvas_, &PixelCanvas::touched, this, &CovarianceTab::dab);
  connect(canvas_, &PixelCanvas::stamped, this, [this](bool dark) { dab(brush_, dark); });
  connect(canvas_, &PixelCanvas::nudged, this, [this](const QPoint& step) {
    const PatchShape& shape = run().preprocess->shape;
    brush_ = {std::clamp(brush_.x() + step.x(), 0, shape.width - 1),
              std::clamp(brush_.y() + step.y(), 0, shape.height - 1)};
    canvas_->set_box({brush_, brush_});
  });
  auto* wipe = new QPushButton(tr("Wipe"));
  connect(wipe, &QPushButton::clicked, this, [this] {
    paint_.fill(0);
    show_paint();
  });

  easel_ = new QWidget;
  auto* hint = new QHBoxLayout;
  hint->addWidget(hint_label(tr("Paint a mean image: light with the left button, dark with the "
                                "right. The patch's covariance spreads it over its regions.")),
                  1);
  hint->addWidget(wipe);
  auto* grid = new QGridLayout(easel_);
  grid->setContentsMargins({});
  grid->addLayout(hint, 0, 0, 1, 2);
  grid->addWidget(canvas_, 1, 0);
  grid->addWidget(spread_, 1, 1);
  grid->setColumnStretch(0, 1);
  grid->setColumnStretch(1, 2);
  grid->setRowStretch(1, 1);
  return easel_;
}

void CovarianceTab::restart() {
  PatchTab::restart();
  const PatchShape& shape = run().preprocess->shape;
  covariance_ = {};
  paint_ = Matrix(1, shape.size());
  canvas_->set_box({});
  dab({shape.width / 4, shape.height / 4}, false);
}

void CovarianceTab::ask_about_patch() {
  const Matrix& patch = choice().patch();
  follow(reconstructing_, reconstructions_, {choice().serial()},
         [patch](const Scene& drawn, const Progress& /*progress*/) {
           return model_reconstructions_figure(drawn, patch);
         });
  inferring_->follow(
      document(), {choice().serial()},
      [patch, model = model()](const Progress& /*progress*/) {
        return model->as<Reconstructor>().inferred_covariance(patch).value_or(Matrix());
      },
      [this](Matrix covariance) {
        covariance_ = std::move(covariance);
        easel_->setVisible(!covariance_.empty());
        if (!choice().patch().empty()) show_paint();
      });
}

void CovarianceTab::dab(const QPoint& pixel, bool dark) {
  const PatchShape& shape = run().preprocess->shape;
  if (paint_.cols() != shape.size()) return;
  brush_ = pixel;
  add_blob(paint_.row(0), shape, pixel.x(), pixel.y(), dark ? -1 : 1);
  show_paint();
}

void CovarianceTab::show_paint() {
  const PatchShape& shape = run().preprocess->shape;
  if (paint_.cols() != shape.size()) return;
  canvas_->set_picture(tile_image({paint_, shape.height, shape.width, shape.channels}, 0, 1));
  const Matrix& patch = choice().patch();
  if (patch.empty() || covariance_.cols() != patch.cols()) return;
  Mosaic mosaic{.tiles = spread_tiles(run(), paint_, covariance_),
                .columns = 2,
                .labels = {tr("Spread"), tr("Patch")}};
  mosaic.tiles.append(patch_tiles(run(), patch));
  spread_->set_figure(make_figure(std::move(mosaic)));
}

}  // namespace patchscope
