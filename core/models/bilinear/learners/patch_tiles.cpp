#include "core/models/bilinear/learners/patch_tiles.h"

#include <algorithm>

#include "core/numeric/random.h"

namespace patchscope::bilinear {

PatchTiles::PatchTiles(std::shared_ptr<const Matrix> data, int limit, std::uint64_t seed)
    : data_(std::move(data)), order_(Random(seed, "bilinear tiles").permutation(data_->rows())) {
  order_.resize(std::min(limit, data_->rows()));
}

void PatchTiles::load(int index, Tile& tile) const {
  const auto patch = [&](int lane) {
    return data_->row(order_[(static_cast<std::size_t>(index) * kLanes + lane) % order_.size()]);
  };
  constexpr std::size_t kFloatsPerLine = 16;
  for (int lane = 0; lane < kLanes; ++lane) {
    // The rows lie all over memory, so ask for each well before it is read.
    const std::span<const float> later = patch(std::min(lane + 4, kLanes - 1));
    for (std::size_t i = 0; i < later.size(); i += kFloatsPerLine) __builtin_prefetch(&later[i]);
    const std::span<const float> values = patch(lane);
    float* to = lanes(tile) + lane;
    for (std::size_t i = 0; i < values.size(); ++i) to[i * kLanes] = values[i];
  }
}

}  // namespace patchscope::bilinear
