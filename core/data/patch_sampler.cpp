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

}  // namespace

PatchSampler::PatchSampler(PatchShape shape, int capacity, std::uint64_t seed, bool keep_flat)
    : shape_(shape), capacity_(capacity), seed_(seed), keep_flat_(keep_flat) {}

void PatchSampler::offer(const StreamedImage& item, int number, const Places& places,
                         const Progress& progress) {
  const Image& image = item.image;
  const int columns = places.regions.front().width - shape_.width + 1;
  const int rows = places.regions.front().height - shape_.height + 1;
  const int positions = rows * columns * std::ssize(places.regions);
  Random random(seed_, "patches", fingerprint(image));
  LazyShuffle order(positions);
  std::vector<float> values(shape_.size());
  double arrival = 0;
  // The bound on tries keeps a large, blank image from being searched to its end.
  for (std::size_t tries = 0; order.left() > 0 && tries < 8 * capacity_ + 1000; ++tries) {
    arrival -= std::log(static_cast<double>(random.uniform())) * positions / order.left();
    const bool full = arrivals_.size() == capacity_;
    if (full && arrival >= arrivals_.front().time) return;

    progress.check();
    const int position = order.next(random);
    const int region = position / columns / rows;
    const int row = position / columns % rows;
    const int column = position % columns;
    const int y = places.regions[region].top + row;
    const int x = places.regions[region].left + column;
    if (places.avoided != nullptr && places.avoided->touch(y, x)) continue;
    image.copy_patch(y, x, shape_, values);
    if (!all_finite(values)) {
      ++not_finite_;
    } else if (!keep_flat_ && is_flat(values, shape_.channels)) {
      ++flat_;
    } else {
      if (full) {
        std::ranges::pop_heap(arrivals_, {}, &Arrival::time);
        arrivals_.back().time = arrival;
      } else {
        arrivals_.push_back({arrival, kept_.count()});
      }
      const int cell = (region * rows + row / (kPatchesPerCellSide * shape_.height)) * columns +
                       column / (kPatchesPerCellSide * shape_.width);
      kept_.set(arrivals_.back().index,
                {static_cast<float>(image.full_scale), item.source, number, cell, item.label},
                values);
      std::ranges::push_heap(arrivals_, {}, &Arrival::time);
    }
  }
}

CutPatches PatchSampler::take() {
  std::ranges::sort(arrivals_, {}, &Arrival::time);
  std::vector<int> order;
  std::vector<PatchOrigin> origins;
  order.reserve(arrivals_.size());
  origins.reserve(arrivals_.size());
  for (const auto& [arrival, index] : std::exchange(arrivals_, {})) {
    order.push_back(index);
    origins.push_back(std::move(kept_.origins[index]));
  }
  kept_.origins = std::move(origins);
  kept_.pixels.permute(std::move(order));
  return std::exchange(kept_, {});
}

}  // namespace patchscope
