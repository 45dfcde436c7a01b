#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace patchscope {

/// Patches in their files' own units, one a row. They lie in blocks that can be freed one at a
/// time, and a block takes 16 bits a value for as long as that loses nothing.
class PixelRows {
 public:
  static constexpr int kBlockRows = 4096;

  int count() const { return count_; }
  /// The number of values in a row, which the first set() fixes.
  int size() const { return size_; }
  int blocks() const { return static_cast<int>(blocks_.size()); }

  /// A `row` of count() appends.
  void set(int row, std::span<const float> values);
  void get(int row, std::span<float> values) const;
  /// Row i becomes what row order[i] was.
  void permute(std::vector<int> order);
  /// Its rows may no longer be read.
  void release(int block) { blocks_[block] = {}; }

 private:
  /// One of the two is empty.
  struct Block {
    std::vector<std::uint16_t> whole;
    std::vector<float> real;
  };

  std::size_t offset(int row) const { return static_cast<std::size_t>(row % kBlockRows) * size_; }

  int count_ = 0;
  int size_ = 0;
  std::vector<Block> blocks_;
};

}  // namespace patchscope
