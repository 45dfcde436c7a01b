#pragma once

#include <memory>
#include <vector>

#include "core/numeric/random.h"
#include "core/numeric/tile.h"

namespace patchscope {

/// The training patches in order of contrast, ‖x‖. A batch that takes one patch from each stratum
/// is unbiased, and much less noisy than one drawn freely.
class ContrastStrata {
 public:
  explicit ContrastStrata(std::shared_ptr<const Matrix> data);

  const Matrix& data() const { return *data_; }
  /// The contrast below which `share` of the patches lie.
  float quantile(double share) const { return sorted_[rank(share)]; }
  /// The share of the patches whose contrast is below this.
  double share_below(double contrast) const;
  std::span<const float> patch(double share) const { return data_->row(order_[rank(share)]); }

  /// Tile `index` of a batch of `tiles`.
  void draw(int index, int tiles, Random& random, Tile& patches) const;

 private:
  std::size_t rank(double share) const;

  std::shared_ptr<const Matrix> data_;
  std::vector<int> order_;
  std::vector<float> sorted_;
};

}  // namespace patchscope
