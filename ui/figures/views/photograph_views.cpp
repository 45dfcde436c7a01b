#include "ui/figures/views/photograph_views.h"

#include <fmt/format.h>

#include <QObject>
#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/resources.h"
#include "core/data/bundled.h"
#include "core/data/dataset.h"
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
  if (run.data.train.empty() && !run.preprocess->pixelwise) return {};
  try {
    Paths files = list_files(or_bundled(run.data.train, run.settings()));
    files.resize(std::min(files.size(), kMostOwnPhotographs));
    if (files.empty()) return {};
    const Image first = load_image(files.front(), 0, *run.preprocess, run.settings());
    const bool roomy = run.preprocess->pixelwise || first.width > 4 * run.preprocess->shape.width;
    return roomy ? files : Paths{};
  } catch (const InputError&) {
    return {};  // A run is often opened far from its data.
  }
}

FigurePtr chosen_activity_figure(const Scene& scene, int grouping, const Progress& progress) {
  const Grouping all = scene.model().groupings().at(grouping);
  std::vector<int> groups = scene.options.groups.empty() ? std::vector{0} : scene.options.groups;
  if (groups.size() > ActivityOverlay::kMostLayers) {
    throw InputError(fmt::format("A photograph can show at most {} groups at once.",
                                 ActivityOverlay::kMostLayers));
  }
  for (const int group : groups) require_group(all, group);
  const Preprocess& preprocess = *scene.run.preprocess;
  const Photograph photograph = load_photograph(scene.run, list_photographs(scene.run).at(0));
  return activity_figure(
      activity_maps(scene.model(), grouping, preprocess, *photograph.pixels, progress), all, groups,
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

FigurePtr activity_figure(const ActivityMaps& maps, const Grouping& grouping,
                          const std::vector<int>& groups, const Photograph& photograph,
                          const PatchShape& patch, const ActivityOverlay::Look& look) {
  const QRect covered((patch.width - maps.stride) / 2, (patch.height - maps.stride) / 2,
                      maps.columns * maps.stride, maps.rows * maps.stride);
  ActivityOverlay overlay{.photograph = photograph.picture.copy(covered), .look = look};
  for (const int group : groups) {
    if (overlay.layers.size() == ActivityOverlay::kMostLayers) break;
    overlay.layers.push_back({group_name(grouping, group), maps.map(group)});
  }
  return make_figure(std::move(overlay));
}

std::vector<View> photograph_views(const Scene& scene) {
  if (!takes_photographs(scene.run)) return {};
  std::vector<View> views;
  for (int index = 0; const Grouping& grouping : scene.model().groupings()) {
    views.push_back({"activity-" + grouping.id,
                     QObject::tr("Groups of %1 in a photograph").arg(to_qt(grouping.symbol)),
                     QObject::tr("Where a photograph drives each of a few groups."),
                     [index](const Scene& drawn, const Progress& progress) {
                       return chosen_activity_figure(drawn, index, progress);
                     }});
    ++index;
  }
  return views;
}

}  // namespace patchscope
