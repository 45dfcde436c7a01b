#pragma once

#include <span>

#include "core/data/preprocess.h"

namespace patchscope {

/// (size, size): the amplitude of a picture's Fourier transform, with the power of the channels
/// summed. Entry (r, c) is at (c − size/2, r − size/2) / size cycles a pixel, rightward and
/// downward. A `size` above the picture's own interpolates the spectrum.
Matrix amplitude_spectrum(std::span<const float> picture, const PatchShape& shape, int size);

}  // namespace patchscope
