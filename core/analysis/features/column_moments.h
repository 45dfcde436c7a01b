#pragma once

#include <vector>

#include "core/numeric/matrix.h"

namespace patchscope {

struct ColumnMoments {
  std::vector<float> mean;
  std::vector<float> variance;

  /// Factors that bring each column to about this deviation. A column that hardly varies, such as
  /// a digit's corner pixel, stays smaller, so that its rare values do not swamp the others.
  std::vector<float> gains(float deviation) const;
};

ColumnMoments column_moments(const Matrix& rows);

}  // namespace patchscope
