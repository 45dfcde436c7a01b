#include "core/models/image_model.h"

#include <algorithm>
#include <cmath>

namespace patchscope {
namespace {

constexpr int kStepsBetweenLooks = 10;
constexpr int kSmoothingSteps = 12;

}  // namespace

Image ImageChain::picture() const {
  Image image(shown.height, shown.width, shown.channels);
  for (int y = 0; y < shown.height; ++y) {
    for (int x = 0; x < shown.width; ++x) {
      for (int c = 0; c < shown.channels; ++c) image.at(y, x, c) = position(c, place(y, x));
    }
  }
  return image;
}

Image ImageModel::finish(ImageChain chain, const ChainRun& run, const Progress& progress) const {
  const int steps = std::max(1L, std::lround(run.effort * chain_length()));
  const int stride = run.watch ? kStepsBetweenLooks : steps;
  const double all = steps + (run.smooth ? kSmoothingSteps : 0);
  for (int done = 0; done < steps; done += stride) {
    if (run.watch) run.watch(chain);
    const int next = std::min(done + stride, steps);
    advance(chain, next - done, 1, progress.part(done / all, next / all));
  }
  if (run.smooth) advance(chain, kSmoothingSteps, 0, progress.part(steps / all, 1));
  return chain.picture();
}

Matrix ImageModel::crops_of_one_sample(int count, int across, std::uint64_t seed, std::int64_t item,
                                       const Progress& progress) const {
  const PatchShape crop = crop_shape();
  const Canvas canvas{across * crop.height, across * crop.width};
  const Image image = finish(start_sample(canvas, seed, item), {}, progress);
  const int columns = std::max(across, static_cast<int>(std::ceil(std::sqrt(count))));
  const int gaps = std::max(columns - 1, 1);
  Matrix crops(count, crop.size());
  for (int i = 0; i < count; ++i) {
    image.copy_patch(i / columns * (image.height - crop.height) / gaps,
                     i % columns * (image.width - crop.width) / gaps, crop, crops.row(i));
  }
  return crops;
}

}  // namespace patchscope
