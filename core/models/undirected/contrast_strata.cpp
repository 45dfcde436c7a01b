#include "core/models/undirected/contrast_strata.h"

#include <algorithm>
#include <numeric>

#include "core/models/undirected/tile_math.h"

namespace patchscope {

ContrastStrata::ContrastStrata(std::shared_ptr<const Matrix> data, std::vector<float> contrasts)
    : data_(std::move(data)), order_(data_->rows()), sorted_(std::move(contrasts)) {
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::stable_sort(order_, {}, [&](int row) { return sorted_[row]; });
  std::ranges::sort(sorted_);
}

std::size_t ContrastStrata::rank(double fraction) const {
  return std::min(static_cast<std::size_t>(fraction * order_.size()), order_.size() - 1);
}

double ContrastStrata::fraction_below(double contrast) const {
  return static_cast<double>(std::ranges::lower_bound(sorted_, contrast) - sorted_.begin()) /
         sorted_.size();
}

void ContrastStrata::draw(int index, int tiles, Random& random, Tile& patches) const {
  Lanes within;
  random.fill_uniform(within);
  for (int lane = 0; lane < kLanes; ++lane) {
    const double stratum = lane * tiles + index;
    set_lane(patches, lane, patch((stratum + within[lane]) / (kLanes * tiles)));
  }
}

}  // namespace patchscope
