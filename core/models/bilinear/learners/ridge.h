#pragma once

#include "core/models/bilinear/inference/adapted_frame.h"
#include "core/numeric/adam.h"

namespace patchscope::bilinear {

/// The ε of Φ ← Φ (I + ε) and of Θ ← (I + ε) Θ, or the gradients in them. Both are (M, M).
struct RelativeChange {
  Matrix phi;
  Matrix theta;
};

/// (M, M): about 1 for each feature and its closest partner in amplitude, and 0 for unrelated ones.
/// Those have no ridge, and their steps would only add noise to the features.
Matrix ridge_rates(const AdaptedFrame& frame);

/// A step along the ridge between Φ and Θ.
///
/// Mixing the coefficients by I + E, and undoing that in Φ, barely changes the likelihood where E
/// joins features whose amplitudes rise and fall together. Separate updates of Φ and Θ have large
/// and opposite noise along this ridge, and hardly move. The gradient in E has little noise, so
/// an Adam of its own moves quickly.
RelativeChange ridge_step(const RelativeChange& gradients, const Matrix& pair_rates,
                          const AdaptedFrame& frame, float rate, Adam& adam);

}  // namespace patchscope::bilinear
