#include "core/data/whole_image.h"

#include "core/data/reading.h"

namespace patchscope {

WholeImage load_whole_image(const std::filesystem::path& file, int index, const Settings& settings,
                            const Preprocess* run) {
  const DataOptions options(settings);
  // No row of an array is taken for a flattened patch of this shape.
  constexpr PatchShape kNoPatch{1, 0, 1};
  ReadOptions reading = read_options(options, {.shape = kNoPatch});
  reading.hide_transparent = false;
  Image image = read_image(file, index, reading);
  PixelCounts pixels;
  pixels.add(image);
  const Preprocess likely{.pixel_scale = likely_full_scale(pixels.peak())};
  const FullScale scale(run != nullptr && !run->as_is ? *run : likely, options.full_scale);
  const double typed = image.full_scale;
  scale.check(typed, pixels, file);
  const double white = scale.white(typed, pixels);
  return {in_shares(downscaled(std::move(image), options.downscale), white), white, typed};
}

}  // namespace patchscope
