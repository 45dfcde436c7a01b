#pragma once

#include "core/analysis/restoration/patch_posterior.h"

namespace patchscope {

/// Fills the missing values of patches with their posterior mean. Any thread may use it.
///
/// Under a Gaussian with the training patches' covariance, the missing values given the others are
/// m + R t, with t a unit Gaussian. The chain runs in t, with the model in place of that Gaussian
/// for the components that whitening keeps.
class HoleFiller {
 public:
  HoleFiller(const Model& model, const Preprocess& preprocess);

  /// `raw` is at most a tile of patches, with NaN for what is missing. Each must miss some values
  /// and have some.
  Matrix fill(Matrix raw, double effort, Random& random) const;

 private:
  const Model& model_;
  const Preprocess& preprocess_;
  Components components_;
  Matrix analysis_;   ///< (D, D): a prepared patch times this gives components of unit variance.
  Matrix precision_;  ///< (D, D), of prepared patches.
};

}  // namespace patchscope
