#pragma once

#include "core/models/model.h"

namespace patchscope {

/// Zero-mean Gaussians whose covariances have the same eigenvectors in pixel space.
struct GaussiansOnBasis {
  Matrix basis;                ///< (L, L), one whitened vector a row; orthonormal once de-whitened.
  Matrix variances;            ///< (Gaussians, L), of the coefficients.
  std::vector<float> weights;  ///< Of each Gaussian. Those of all the bases add up to 1.
};

/// For a model that is close to a mixture of such Gaussians. White pixel noise then only adds to
/// the variances, so a noisy patch's posterior has a closed form.
class SharedBases : public virtual Model {
 public:
  static constexpr std::string_view kOffers = "a mixture of Gaussians";

  virtual std::vector<GaussiansOnBasis> shared_bases() const = 0;
};

}  // namespace patchscope
