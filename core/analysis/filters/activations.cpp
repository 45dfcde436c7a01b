#include "core/analysis/filters/activations.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/numeric/vector_math.h"

namespace patchscope {

ActivationStatistics activation_statistics(const Matrix& activations) {
  ActivationStatistics statistics{.values = activations.transposed()};
  std::vector<float> typical = row_norms(activations);
  scale(typical, 1 / std::sqrt(static_cast<float>(std::max(1, activations.cols()))));
  for (int vector = 0; vector < activations.cols(); ++vector) {
    const std::span<const float> values = statistics.values.row(vector);
    int used = 0;
    for (std::size_t patch = 0; patch < values.size(); ++patch) {
      used += std::abs(values[patch]) > typical[patch] ? 1 : 0;
    }
    statistics.use.push_back(static_cast<float>(used) / std::max(1, activations.rows()));
    statistics.kurtosis.push_back(static_cast<float>(excess_kurtosis(values)));
  }
  return statistics;
}

double excess_kurtosis(std::span<const float> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double second = 0;
  double fourth = 0;
  for (const float value : values) {
    const double square = (value - mean) * (value - mean);
    second += square;
    fourth += square * square;
  }
  return second > 0 ? count * fourth / (second * second) - 3 : 0;
}

std::vector<int> strongest(std::span<const float> values, int count) {
  std::vector<int> order;
  for (int index = 0; index < std::ssize(values); ++index) {
    if (std::abs(values[index]) > 0) order.push_back(index);
  }
  const auto kept = std::min<std::ptrdiff_t>(count, std::ssize(order));
  std::ranges::partial_sort(order, order.begin() + kept, {},
                            [&](int i) { return std::pair(-std::abs(values[i]), i); });
  order.resize(kept);
  return order;
}

Matrix selective_activity(const Matrix& activity, std::span<const float> patch_norms) {
  std::vector<float> factors(patch_norms.begin(), patch_norms.end());
  const float mean =
      std::accumulate(factors.begin(), factors.end(), 1e-12F) / std::max(1, activity.rows());
  for (float& factor : factors) factor = 1 / (factor + mean);
  Matrix selective = activity.transposed();
  scale_columns(selective, factors);
  return selective;
}

}  // namespace patchscope
