#pragma once

#include <memory>
#include <span>

#include "core/models/bilinear/parameters.h"

namespace patchscope::bilinear {

/// Given the amplitudes g = Ψd, c integrates out: x ~ N(0, Σ), with Σ = Φ G ΘΘᵀ G Φᵀ + σ²I and
/// G = diag(g). Each thread needs its own.
class GivenScales {
 public:
  enum class Arithmetic {
    exact,  ///< Double precision, for any conditioning.
    tuned,  ///< float32 on the tuned products, which is many times faster for a large model.
  };
  static std::unique_ptr<GivenScales> make(const Matrix& phi, const Matrix& theta, float sigma,
                                           Arithmetic arithmetic);
  virtual ~GivenScales() = default;

  /// ½ xᵀΣ⁻¹x + ½ log det Σ, with its gradient in g. It is NaN if rounding leaves Σ no factor.
  virtual double energy(std::span<const float> x, std::span<const float> g,
                        std::span<float> by_g) = 0;
};

}  // namespace patchscope::bilinear
