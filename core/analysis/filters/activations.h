#pragma once

#include <span>
#include <vector>

#include "core/numeric/matrix.h"

namespace patchscope {

/// How the vectors of one bank respond to a set of patches.
struct ActivationStatistics {
  Matrix values;  ///< (vectors, patches)
  /// The share of the patches in which a vector's activation is above the root mean square of all
  /// the vectors'. Unlike a variance, it is not fixed by the whitening.
  std::vector<float> use;
  std::vector<float> kurtosis;  ///< The excess over a Gaussian's.
};

/// From (patches, vectors), as Model::activations returns it.
ActivationStatistics activation_statistics(const Matrix& activations);

/// 0 for a Gaussian, 3 for a Laplace density, and 0 where the values do not vary.
double excess_kurtosis(std::span<const float> values);

/// The indices of up to `count` values of the largest magnitude, largest first, less any zeros.
std::vector<int> strongest(std::span<const float> values, int count);

/// (groups, patches), from Model::group_activity: each value over its patch's norm plus the mean
/// norm. Without that, the few patches of the highest contrast would drive every group most.
Matrix selective_activity(const Matrix& activity, std::span<const float> patch_norms);

}  // namespace patchscope
