#include "core/data/pixel_rows.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace patchscope {
namespace {

bool fits_16_bits(float value) {
  return !std::signbit(value) && value <= 65535 && value == static_cast<std::uint16_t>(value);
}

}  // namespace

void PixelRows::set(int row, std::span<const float> values) {
  size_ = values.size();
  count_ = std::max(count_, row + 1);
  if (row / kBlockRows == blocks()) blocks_.emplace_back();
  Block& block = blocks_[row / kBlockRows];
  const auto store = [&](auto& stored) {
    stored.reserve(static_cast<std::size_t>(kBlockRows) * size_);
    stored.resize(std::max(stored.size(), offset(row) + size_));
    std::ranges::copy(values, stored.begin() + offset(row));
  };
  if (block.real.empty() && std::ranges::all_of(values, fits_16_bits)) return store(block.whole);
  const std::vector<std::uint16_t> earlier = std::exchange(block.whole, {});
  block.real.insert(block.real.end(), earlier.begin(), earlier.end());
  store(block.real);
}

void PixelRows::get(int row, std::span<float> values) const {
  const Block& block = blocks_[row / kBlockRows];
  if (block.real.empty()) {
    std::copy_n(block.whole.begin() + offset(row), size_, values.begin());
  } else {
    std::copy_n(block.real.begin() + offset(row), size_, values.begin());
  }
}

void PixelRows::permute(std::vector<int> order) {
  std::vector<float> first(size_);
  std::vector<float> moving(size_);
  // In place, a cycle at a time. A row that is done points at itself.
  for (int start = 0; start < count_; ++start) {
    if (order[start] == start) continue;
    get(start, first);
    int row = start;
    while (order[row] != start) {
      get(order[row], moving);
      set(row, moving);
      row = std::exchange(order[row], row);
    }
    set(row, first);
    order[row] = row;
  }
}

}  // namespace patchscope
