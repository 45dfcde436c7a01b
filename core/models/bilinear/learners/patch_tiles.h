#pragma once

#include <memory>
#include <vector>

#include "core/numeric/tile.h"

namespace patchscope::bilinear {

/// The training patches, dealt into tiles in a random order that the seed fixes. The last tile is
/// filled up with the first patches again.
class PatchTiles {
 public:
  /// At most `limit` of the patches take part.
  PatchTiles(std::shared_ptr<const Matrix> data, int limit, std::uint64_t seed);

  int count() const { return tile_count(static_cast<int>(order_.size())); }
  void load(int index, Tile& tile) const;

 private:
  std::shared_ptr<const Matrix> data_;
  std::vector<int> order_;
};

}  // namespace patchscope::bilinear
