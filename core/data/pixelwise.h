#pragma once

#include "core/base/settings.h"
#include "core/data/image.h"
#include "core/data/whitening.h"

// The preprocessing of a model of whole images. It treats every pixel alike and alone, so it suits
// an image of any size: see Preprocess::pixelwise.

namespace patchscope {

/// The value of `data.whitening` that asks for it. Only a model of whole images offers it.
inline constexpr char kPixelwise[] = "pixelwise";
bool is_pixelwise(const Settings& settings);

/// It needs no D × D matrix, so its patches may pass kMostPatchValues.
inline constexpr int kLongestCropSide = 128;
inline constexpr int kMostCropValues = 3 * kLongestCropSide * kLongestCropSide;

/// Fills in `preprocess`'s mean, eigensystem and whitening, from the colours of all the pixels.
/// Throws InputError if they do not vary.
void fit_pixelwise(const PreparedBlocks& prepared, Preprocess& preprocess,
                   const Progress& progress = {});

/// For a run file that holds only a model.
Preprocess pixelwise_identity(const PatchShape& shape);

/// Multiplies each pixel's channels by the square matrix `mixing`.
void mix_channels(std::span<float> pixels, const Matrix& mixing);

/// From shares of full scale to the model's space, and back. The image has the patches' channels.
/// A pixel with a NaN in any channel becomes NaN in all.
Image whitened_image(Image raw, const Preprocess& preprocess);
Image raw_image(Image whitened, const Preprocess& preprocess);

}  // namespace patchscope
