#include "ui/figures/views/data_views.h"

#include <algorithm>

#include "core/data/survey.h"
#include "core/data/whitening.h"
#include "ui/figures/plot.h"
#include "ui/text.h"

namespace patchscope {

FigurePtr eigenvalue_figure(const Preprocess& preprocess) {
  const std::vector<float>& values = preprocess.eigenvalues;
  const int count = components_kept(preprocess);
  Series kept{.name = QString("Kept: %1%").arg(100 * preprocess.variance_kept(), 0, 'f', 1)};
  Series dropped{.name = "Dropped", .colour = Style::kNeutral};
  // What is left of a zero eigenvalue would flatten the rest of a log axis.
  for (int i = 0; i < std::ssize(values) && values[i] > 1e-7F * values.front(); ++i) {
    Series& series = i < count ? kept : dropped;
    series.x.push_back(i + 1);
    series.y.push_back(values[i]);
  }
  Plot plot{.x = {.label = "Component"},
            .y = {.label = "Eigenvalue", .logarithmic = true},
            .series = {kept}};
  if (dropped.x.empty()) {
    plot.note = kept.name;
  } else {
    plot.series.push_back(dropped);
  }
  return make_figure(plot);
}

FigurePtr pixel_histogram(const Matrix& raw) {
  // Each of 32 bins holds eight of the 8-bit levels, so the bars show no comb.
  const auto [low, high] = std::ranges::minmax(raw.values());
  const bool ordinary = low >= 0 && high <= 1 && high > 0.5F;
  Series bars = ordinary ? histogram(raw.values(), 32, 0, 1) : histogram(raw.values(), 32);
  return make_figure(
      Plot{.x = {.label = "Fraction of full scale"}, .y = {.label = "Density"}, .series = {bars}});
}

FigurePtr stages_figure(const Preprocess& preprocess, const Matrix& raw) {
  const auto [height, width, channels] = preprocess.shape;
  Mosaic mosaic{.columns = raw.rows(), .noun = "Patch"};
  // Zero is mid-grey in a mosaic, so a patch that still has its mean is shown about that of all.
  for (PatchStage& stage : preprocessing_stages(preprocess, raw)) {
    const std::span<float> values = stage.pixels.values();
    const auto [low, high] = std::ranges::minmax(values);
    const bool centred = low < 0 && high > 0;
    const float middle = centred ? 0 : (low + high) / 2;
    const float reach = std::max({high - middle, middle - low, 1e-20F});
    for (float& value : values) value = (value - middle) / reach;
    mosaic.tiles.append({stage.pixels, height, width, channels});
    mosaic.row_labels << to_qt(stage.title);
  }
  mosaic.contrast = Contrast::shared;
  mosaic.limit = 1;
  return make_figure(std::move(mosaic));
}

QImage to_qimage(const Image& image) {
  QImage picture(image.width, image.height, QImage::Format_RGB32);
  for (int y = 0; y < image.height; ++y) {
    auto* line = reinterpret_cast<QRgb*>(picture.scanLine(y));
    for (int x = 0; x < image.width; ++x) {
      const auto level = [&](int c) { return qRound(255 * image.at(y, x, c % image.channels)); };
      line[x] = qRgb(level(0), level(1), level(2));
    }
  }
  return picture;
}

std::vector<View> data_views(const Scene& scene) {
  if (scene.run.preprocess->as_is || scene.run.preprocess->pixelwise) return {};
  return {{"eigenvalues", "Eigenvalues of the patches",
           "The variance of each principal component, and the fraction that whitening keeps.",
           [](const Scene& shown, const Progress&) {
             return eigenvalue_figure(*shown.run.preprocess);
           }}};
}

}  // namespace patchscope
