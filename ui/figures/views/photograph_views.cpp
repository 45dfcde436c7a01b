#include "ui/figures/views/photograph_views.h"

#include <QObject>
#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/resources.h"
#include "core/data/dataset.h"
#include "ui/figures/heat_map.h"
#include "ui/figures/views/gabor_views.h"
#include "ui/figures/views/one_group_views.h"
#include "ui/text.h"

namespace patchscope {
namespace {

constexpr std::size_t kMostOwnPhotographs = 200;

/// In the tones that the model sees, stretched so that 1% of the values are clipped at either end.
QImage picture_of(const Image& image, const Preprocess& preprocess) {
  std::vector<float> tones = image.pixels;
  if (preprocess.log) preprocess.apply_tone(tones);
  std::vector<float> sample;
  for (std::size_t i = 0; i < tones.size(); i += 1 + tones.size() / 20'000) {
    if (std::isfinite(tones[i])) sample.push_back(tones[i]);
  }
  std::ranges::sort(sample);
  const float black = sample.empty() ? 0 : sample[sample.size() / 100];
  const float white = sample.empty() ? 1 : sample[sample.size() * 99 / 100];
  const float gain = 255 / std::max(white - black, 1e-12F);

  QImage picture(image.width, image.height,
                 image.channels == 3 ? QImage::Format_RGB888 : QImage::Format_Grayscale8);
  for (int y = 0; y < image.height; ++y) {
    std::transform(&tones[image.offset(y, 0)], tones.data() + image.offset(y + 1, 0),
                   picture.scanLine(y), [&](float tone) {
                     return static_cast<uchar>(qBound(0.0F, (tone - black) * gain, 255.0F));
                   });
  }
  return picture;
}

Paths own_photographs(const Run& run) {
  if (run.data.train.empty()) return {};
  try {
    Paths files = list_files(run.data.train);
    files.resize(std::min(files.size(), kMostOwnPhotographs));
    if (files.empty()) return {};
    const Image first = load_image(files.front(), 0, *run.preprocess, run.settings());
    return first.width > 4 * run.preprocess->shape.width ? files : Paths{};
  } catch (const InputError&) {
    return {};  // A run is often opened far from its data.
  }
}

FigurePtr chosen_activity_figure(const Scene& scene, int grouping, const Progress& progress) {
  const int group = chosen_group(scene, scene.model().groupings().at(grouping));
  const Preprocess& preprocess = *scene.run.preprocess;
  const Photograph photograph = load_photograph(scene.run, list_photographs(scene.run).at(0));
  return activity_figure(
      activity_maps(scene.model(), grouping, preprocess, *photograph.pixels, progress), group,
      photograph, preprocess.shape);
}

}  // namespace

bool takes_photographs(const Run& run) { return !run.preprocess->as_is && can_fit_gabors(run); }

std::vector<std::filesystem::path> list_photographs(const Run& run) {
  Paths files = own_photographs(run);
  std::ranges::copy(list_files({resource_folder("photos")}), std::back_inserter(files));
  return files;
}

Photograph load_photograph(const Run& run, const std::filesystem::path& file) {
  auto image = std::make_shared<const Image>(load_image(file, 0, *run.preprocess, run.settings()));
  require_room(*image, run.preprocess->shape);
  return {image, picture_of(*image, *run.preprocess)};
}

FigurePtr activity_figure(const ActivityMaps& maps, int group, const Photograph& photograph,
                          const PatchShape& patch) {
  const QRect covered((patch.width - maps.stride) / 2, (patch.height - maps.stride) / 2,
                      maps.columns * maps.stride, maps.rows * maps.stride);
  // The lower half takes one colour, so that the peaks stand out from the photograph.
  Matrix ranked = maps.map(group);
  std::ranges::sort(ranked.values());
  const ColourScale scale{.map = ColourScale::Map::sequential,
                          .label = QObject::tr("Relative activity")};
  const std::span<const float> values = ranked.values();
  const ColourScale upper =
      scale.fitted(values[values.size() / 2], values[values.size() * 998 / 1000]);
  return make_figure(HeatMap{
      .values = maps.map(group), .scale = upper, .underlay = photograph.picture.copy(covered)});
}

std::vector<View> photograph_views(const Scene& scene) {
  if (!takes_photographs(scene.run)) return {};
  std::vector<View> views;
  for (int index = 0; const Grouping& grouping : scene.model().groupings()) {
    views.push_back({"activity-" + grouping.id,
                     QObject::tr("Activity of a %1 group").arg(to_qt(grouping.symbol)),
                     QObject::tr("Where a photograph drives one group."),
                     [index](const Scene& drawn, const Progress& progress) {
                       return chosen_activity_figure(drawn, index, progress);
                     }});
    ++index;
  }
  return views;
}

}  // namespace patchscope
