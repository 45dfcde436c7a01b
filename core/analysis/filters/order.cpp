#include "core/analysis/filters/order.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace patchscope {

std::vector<int> descending_order(std::span<const float> values) {
  std::vector<int> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](int index) { return values[index]; });
  return order;
}

std::vector<int> fit_order(std::span<const GaborFit> fits, float Gabor::*field) {
  std::vector<float> keys;
  for (const GaborFit& fit : fits) {
    keys.push_back(fit.good() ? -(fit.*field) : std::numeric_limits<float>::lowest());
  }
  return descending_order(keys);
}

}  // namespace patchscope
