#pragma once

#include "core/data/preprocess.h"

namespace patchscope {

/// Whitened patches or samples as pictures, (N, D): prepared pixels, less the training patches'
/// average level, so that zero can stand for mid-grey.
Matrix patch_pictures(const Preprocess& preprocess, const Matrix& whitened);

/// The magnitude that 99% of the values stay within, and never 0. Contrast is heavy-tailed, so
/// scaling by the peak would leave most patches flat grey.
float limit_for_most_pixels(const Matrix& pictures);

}  // namespace patchscope
