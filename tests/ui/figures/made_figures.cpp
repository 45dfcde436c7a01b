#include "tests/ui/figures/made_figures.h"

#include <QPainter>

#include "core/config/schema.h"
#include "core/models/family.h"
#include "core/numeric/random.h"

namespace patchscope::test {

Tiles noise_tiles(int count) { return {Random(1, "tiles").normal_matrix(count, 64), 8, 8}; }

Scene small_scene() {
  Record record;
  record.matrices["Phi"] = Matrix::identity(16, 16);
  record.attributes.set("sigma", 0.1);
  Snapshot snapshot{.settings = with_value(preset_settings(""), "model.kind", "linear"),
                    .model = family("linear").load(record)};
  Run run{.name = "small", .preprocess = std::make_shared<Preprocess>(Preprocess::identity(16))};
  run.history = {std::make_shared<Snapshot>(snapshot)};
  snapshot.iteration = 100;
  run.latest = std::make_shared<Snapshot>(snapshot);
  run.likelihood = {{0, 0, -5000, 9}, {50, 1, -30, 1}, {100, 2, -20, 1}};
  run.baselines = {{"gaussian", "Gaussian", -40}};
  run.changes = {{60, 1.2, "model.sigma", 0.1, 0.2}, {61, 1.25, "model.sigma", 0.2, 0.3}};
  return {.run = run};
}

QImage painted(const Figure& figure, const Frame& frame) {
  const QSizeF size(frame.rect.right() + 20, frame.rect.bottom() + 20);
  QImage image((size * frame.pixel_ratio).toSize(), QImage::Format_ARGB32_Premultiplied);
  image.setDevicePixelRatio(frame.pixel_ratio);
  image.fill(Qt::transparent);
  QPainter painter(&image);
  figure.paint(painter, frame);
  return image;
}

}  // namespace patchscope::test
