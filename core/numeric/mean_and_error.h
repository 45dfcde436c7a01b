#pragma once

#include <span>

namespace patchscope {

struct MeanAndError {
  double mean = 0;
  double standard_error = 0;  ///< 0 for fewer than two values.
};
MeanAndError mean_and_error(std::span<const double> values);

}  // namespace patchscope
