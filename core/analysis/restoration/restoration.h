#pragma once

#include <cstdint>
#include <functional>

#include "core/data/image.h"
#include "core/models/model.h"

// Restoring whole photographs from overlapping patches, under any model. Patches are replaced by
// their posterior means, and averaged where they overlap.
//
// Images are in fractions of full scale, and may have other channels than the model.
// These throw InputError or Cancelled, and may run on any thread.

namespace patchscope {

struct Restoring {
  int stride = 0;     ///< Between patches. 0 chooses a quarter to a half of a patch.
  double effort = 1;  ///< Multiplies the length of each patch's Markov chain.
  std::uint64_t seed = 0;

  /// These two are for a model of whole images.
  bool smooth = false;  ///< As in ChainRun.
  /// If given, it sees the image every few steps, with NaN in the holes that are still to come.
  std::function<void(const Image&)> watch;
};

/// Removes white Gaussian noise of deviation `noise`.
Image denoise(const Image& noisy, double noise, const Model& model, const Preprocess& preprocess,
              const Restoring& options = {}, const Progress& progress = {});

/// Fills the pixels where the grey image `mask` is above ½, and those that are not finite, from
/// the rim of each hole inward. The others stay as they are. A model of whole images draws each
/// hole at once, given the rest.
Image fill_in(const Image& damaged, const Image& mask, const Model& model,
              const Preprocess& preprocess, const Restoring& options = {},
              const Progress& progress = {});

/// With the pixels where `mask` is above ½ set to `value`. Throws InputError if the sizes differ.
Image painted_out(Image image, const Image& mask, float value = 0);
/// Not clipped.
Image with_noise(Image image, double noise, std::uint64_t seed);
/// The deviation of an image's white noise, from the median size of its finest diagonal detail
/// outside its blank areas.
double estimate_noise(const Image& image);
/// In decibels, for a peak of 1, after clipping `image` to that range. Throws InputError if the
/// sizes differ.
double psnr(const Image& image, const Image& original);

}  // namespace patchscope
