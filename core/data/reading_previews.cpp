#include "core/data/reading_previews.h"

#include <algorithm>
#include <optional>

#include "core/data/reading.h"
#include "core/data/survey.h"

namespace patchscope {
namespace {

struct ArrayChoice {
  ArrayReadings readings;
  std::optional<ImageFile> current;
};

ArrayChoice find_array(const Sources& sources, const ReadOptions& options) {
  constexpr std::size_t kMostTried = 200;
  ArrayChoice first;
  for (const Source& source : std::span(sources).first(std::min(sources.size(), kMostTried))) {
    options.progress.check();
    if (!source.problem.empty()) continue;
    try {
      const ImageFile file = open_image_file(source.file, options);
      if (!first.readings) first = {file.readings, file};
    } catch (const AmbiguousFile& doubt) {
      return {doubt.readings};
    } catch (const InputError&) {
      continue;
    }
  }
  return first;
}

Image first_images(const ImageFile& file, int side) {
  constexpr int kGap = 2;
  constexpr float kBackground = 0.5F;
  const int across = file.count >= 9 ? 3 : file.count > 1 ? 2 : 1;
  const int cell = (side + kGap) / across;
  Image picture(side, side, 3);
  std::ranges::fill(picture.pixels, kBackground);
  for (int i = 0; i < std::min(file.count, across * across); ++i) {
    Image image = file.image(i);
    const double zoom = 1.0 * (cell - kGap) / std::max(image.height, image.width);
    image = resampled(image, std::max<int>(zoom * image.height, 1),
                      std::max<int>(zoom * image.width, 1));
    image = with_channels(DisplayRange(image).apply(image), 3);
    const int top = i / across * cell + (cell - kGap - image.height) / 2;
    const int left = i % across * cell + (cell - kGap - image.width) / 2;
    for (int y = 0; y < image.height; ++y)
      std::copy_n(&image.at(y, 0), 3 * image.width, &picture.at(top + y, left));
  }
  return picture;
}

ReadingPreview preview_of(const Settings& settings, const ImageFile& file, int side) {
  return {settings, contents_text({.images = file.count, .shape = file.image(0).shape()}),
          first_images(file, side)};
}

}  // namespace

std::vector<ReadingPreview> preview_readings(const Paths& paths, const Settings& settings, int side,
                                             const Progress& progress) {
  const DataOptions options(settings);
  ReadOptions reading = read_options(
      options, {.shape = {options.patch_size, options.patch_size, options.colour ? 3 : 1}});
  reading.progress = {progress.stop};
  const ArrayChoice choice = find_array(find_sources(paths, progress), reading);
  if (!choice.readings) return {};
  const ReadingPreview current =
      choice.current ? preview_of({}, *choice.current, side) : ReadingPreview();
  const std::vector<ArrayReading> readings = choice.readings();
  std::vector<ReadingPreview> previews;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    progress.report(1.0 * i / readings.size());
    ReadingPreview preview = preview_of(readings[i].settings, readings[i].file, side);
    const auto same = [&](const ReadingPreview& other) {
      return other.contents == preview.contents && other.picture == preview.picture;
    };
    preview.current = same(current);
    if (std::ranges::none_of(previews, same)) previews.push_back(std::move(preview));
  }
  return previews;
}

}  // namespace patchscope
