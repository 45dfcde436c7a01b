#pragma once

#include <memory>
#include <vector>

#include "core/numeric/random.h"
#include "core/numeric/tile.h"

namespace patchscope {

/// The training patches in order of contrast. A batch that takes one patch from each stratum
/// is unbiased, and much less noisy than one drawn freely.
class ContrastStrata {
 public:
  /// `contrasts` has one for each row.
  ContrastStrata(std::shared_ptr<const Matrix> data, std::vector<float> contrasts);

  const Matrix& data() const { return *data_; }
  /// The contrast below which `fraction` of the patches lie.
  float quantile(double fraction) const { return sorted_[rank(fraction)]; }
  /// The fraction of the patches whose contrast is below this.
  double fraction_below(double contrast) const;
  std::span<const float> patch(double fraction) const { return data_->row(order_[rank(fraction)]); }

  /// Tile `index` of a batch of `tiles`.
  void draw(int index, int tiles, Random& random, Tile& patches) const;

 private:
  std::size_t rank(double fraction) const;

  std::shared_ptr<const Matrix> data_;
  std::vector<int> order_;
  std::vector<float> sorted_;
};

}  // namespace patchscope
