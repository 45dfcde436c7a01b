#pragma once

#include <cstdint>
#include <vector>

#include "core/base/progress.h"
#include "core/data/cut_patches.h"
#include "core/data/image_stream.h"
#include "core/data/regions.h"

namespace patchscope {

/// Where in an image a sampler may cut.
struct Places {
  std::vector<Region> regions;  ///< All of one size.
  const HeldOutCells* avoided = nullptr;
};

/// Keeps a random sample of the patches in a stream of images, whose number it need not know.
///
/// Each image offers its positions in random order, without repeats, at the arrival times of a
/// Poisson process, and the earliest arrivals of all are kept. So every image has the same weight,
/// the order of the images does not matter, and memory is that of the sample.
class PatchSampler {
 public:
  PatchSampler(PatchShape shape, int capacity, std::uint64_t seed, bool keep_flat);

  /// Patches that are not finite are passed over and counted, and so are flat ones unless they are
  /// kept. `number` is the image's.
  void offer(const StreamedImage& item, int number, const Places& places, const Progress& progress);
  /// In random order. It leaves the sampler empty.
  CutPatches take();

  std::int64_t flat() const { return flat_; }
  std::int64_t not_finite() const { return not_finite_; }

 private:
  struct Arrival {
    double time;
    int index;  ///< Into kept_.
  };

  PatchShape shape_;
  std::size_t capacity_;
  std::uint64_t seed_;
  bool keep_flat_;
  CutPatches kept_;
  std::vector<Arrival> arrivals_;  ///< A heap, with the latest on top.
  std::int64_t flat_ = 0;
  std::int64_t not_finite_ = 0;
};

}  // namespace patchscope
