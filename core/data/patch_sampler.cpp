#include "core/data/patch_sampler.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// A Fisher-Yates shuffle of [0, count) that stores only the entries that it has moved.
class LazyShuffle {
 public:
  explicit LazyShuffle(int count) : left_(count) {}

  int left() const { return left_; }
  int next(Random& random) {
    const int place = random.below(left_--);
    const int value = at(place);
    const int last = at(left_);
    moved_[place] = last;
    return value;
  }

 private:
  int at(int place) const {
    const auto found = moved_.find(place);
    return found == moved_.end() ? place : found->second;
  }

  int left_;
  std::unordered_map<int, int> moved_;
};

bool is_flat(std::span<const float> patch, int channels) {
  return std::equal(patch.begin() + channels, patch.end(), patch.begin()) &&
         std::ssize(patch) > channels;
}

}  // namespace

std::uint32_t fingerprint(const Image& image) {
  // FNV-1a over comparisons between scattered pixels, which a change of units leaves alone.
  constexpr int kComparisons = 256;
  constexpr std::size_t kStride = 2654435761;
  const std::vector<float>& pixels = image.pixels;
  std::uint32_t hash = 2166136261;
  for (std::size_t i = 0; i < kComparisons; ++i) {
    const bool rises =
        pixels[i * kStride % pixels.size()] < pixels[(i + 1) * kStride % pixels.size()];
    hash = (hash ^ (rises ? 1 : 0)) * 16777619;
  }
  return hash;
}

bool has_usable_patch(const Image& image, const Region& region, const PatchShape& shape) {
  std::vector<float> patch(shape.size());
  for (int y = 0; y + shape.height <= region.height; y += shape.height) {
    for (int x = 0; x + shape.width <= region.width; x += shape.width) {
      image.copy_patch(region.top + y, region.left + x, shape, patch);
      if (all_finite(patch) && !is_flat(patch, shape.channels)) return true;
    }
  }
  return false;
}

PatchSampler::PatchSampler(PatchShape shape, int capacity, std::uint64_t seed)
    : shape_(shape), capacity_(capacity), seed_(seed) {}

void PatchSampler::offer(const StreamedImage& item, const Region& region,
                         const Progress& progress) {
  const Image& image = item.image;
  const int columns = region.width - shape_.width + 1;
  const int positions = (region.height - shape_.height + 1) * columns;
  Random random(seed_, "patches", fingerprint(image));
  LazyShuffle order(positions);
  RawPatch patch;
  double arrival = 0;
  // The bound on tries keeps a large, blank image from being searched to its end.
  for (std::size_t tries = 0; order.left() > 0 && tries < 8 * capacity_ + 1000; ++tries) {
    arrival -= std::log(static_cast<double>(random.uniform())) * positions / order.left();
    const bool full = kept_.size() == capacity_;
    if (full && arrival >= kept_.front().arrival) return;

    progress.check();
    const int position = order.next(random);
    patch.values.resize(shape_.size());
    image.copy_patch(region.top + position / columns, region.left + position % columns, shape_,
                     patch.values);
    if (!all_finite(patch.values)) {
      ++not_finite_;
    } else if (is_flat(patch.values, shape_.channels)) {
      ++flat_;
    } else {
      patch.full_scale = image.full_scale;
      patch.label = item.label;
      patch.source = item.source;
      patch.arrival = arrival;
      if (full) {
        std::ranges::pop_heap(kept_, {}, &RawPatch::arrival);
      } else {
        kept_.emplace_back();
      }
      std::swap(kept_.back(), patch);
      std::ranges::push_heap(kept_, {}, &RawPatch::arrival);
    }
  }
}

std::vector<RawPatch> PatchSampler::take() {
  std::ranges::sort(kept_, {}, &RawPatch::arrival);
  return std::exchange(kept_, {});
}

}  // namespace patchscope
