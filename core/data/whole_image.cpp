#include "core/data/whole_image.h"

#include "core/data/image_file.h"
#include "core/data/options.h"
#include "core/data/report.h"

namespace patchscope {

WholeImage load_whole_image(const std::filesystem::path& file, int index,
                            const Settings& settings) {
  const DataOptions options(settings);
  // No row of an array is taken for a flattened patch of this shape.
  constexpr PatchShape kNoPatch{1, 0, 1};
  Image image = read_image(file, index, {options.layout, options.variable, kNoPatch});
  if (image.full_scale == 0) {
    PixelCounts counts;
    counts.add(image);
    image.full_scale =
        options.full_scale > 0 ? options.full_scale : likely_full_scale(counts.peak());
  }
  const double full_scale = image.full_scale;
  return {in_shares(std::move(image)), full_scale};
}

}  // namespace patchscope
