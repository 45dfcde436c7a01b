#include "core/analysis/features/column_moments.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace patchscope {

std::vector<float> ColumnMoments::gains(float deviation) const {
  const double floor =
      0.1 * std::accumulate(variance.begin(), variance.end(), 0.0) / variance.size();
  std::vector<float> factors;
  factors.reserve(variance.size());
  for (const float own : variance)
    factors.push_back(floor > 0 ? deviation / std::sqrt(own + floor) : 0);
  return factors;
}

ColumnMoments column_moments(const Matrix& rows) {
  std::vector<double> sums(rows.cols());
  std::vector<double> squares(rows.cols());
  for (int r = 0; r < rows.rows(); ++r) {
    for (int c = 0; c < rows.cols(); ++c) {
      const double value = rows(r, c);
      sums[c] += value;
      squares[c] += value * value;
    }
  }
  ColumnMoments moments;
  for (int c = 0; c < rows.cols(); ++c) {
    const double mean = sums[c] / rows.rows();
    moments.mean.push_back(mean);
    moments.variance.push_back(std::max(0.0, squares[c] / rows.rows() - mean * mean));
  }
  return moments;
}

}  // namespace patchscope
