#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/data/image_stream.h"

namespace patchscope {

struct RawPatch {
  std::vector<float> values;
  double full_scale = 0;  ///< Of the image that it came from.
  std::string label;
  int source = 0;  ///< As in StreamedImage.
  int number = 0;  ///< Of a whole item, among the distinct ones.
  double arrival = 0;
};

struct Region {
  int top = 0;
  int left = 0;
  int height = 0;
  int width = 0;

  bool fits(const PatchShape& patch) const {
    return height >= patch.height && width >= patch.width;
  }
};

/// A number that depends on an image's picture, and not on its units or its file's name.
std::uint32_t fingerprint(const Image& image);

/// Whether any of the patches that tile the region is finite and not flat.
bool has_usable_patch(const Image& image, const Region& region, const PatchShape& shape);

/// Keeps a random sample of the patches in a stream of images, whose number it need not know.
///
/// Each image offers its positions in random order, without repeats, at the arrival times of a
/// Poisson process, and the earliest arrivals of all are kept. So every image has the same weight,
/// the order of the images does not matter, and memory is that of the sample.
class PatchSampler {
 public:
  PatchSampler(PatchShape shape, int capacity, std::uint64_t seed);

  /// Patches that are flat or not finite are passed over, and counted.
  void offer(const StreamedImage& item, const Region& region, const Progress& progress);
  /// In random order. It leaves the sampler empty.
  std::vector<RawPatch> take();

  std::int64_t flat() const { return flat_; }
  std::int64_t not_finite() const { return not_finite_; }

 private:
  PatchShape shape_;
  std::size_t capacity_;
  std::uint64_t seed_;
  std::vector<RawPatch> kept_;  ///< A heap, with the latest arrival on top.
  std::int64_t flat_ = 0;
  std::int64_t not_finite_ = 0;
};

}  // namespace patchscope
