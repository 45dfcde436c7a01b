#pragma once

#include <filesystem>
#include <optional>

#include "core/data/preprocess.h"
#include "core/models/image_model.h"

namespace patchscope {

struct SampleExport {
  enum class Form {
    array,     ///< .npy: prepared pixels, (N, H, W) or (N, H, W, 3); (N, L) for a bare model.
    whitened,  ///< .npy: the model's own vectors, (N, L).
    mosaic,    ///< One image, in which the palest and darkest 1% of the pixels are clipped.
    images,    ///< A folder of sample-0000.png and on, with nothing clipped.
  };
  Form form = Form::array;
  int count = 100;
  std::uint64_t seed = 0;
  int bits = 8;  ///< Of an image: 8 or 16.
  int zoom = 1;  ///< Image pixels along one side of a patch's pixel.

  bool rescale_each = false;  ///< Scales each sample of an image to its own peak.

  /// The rest is for a model of whole images, whose samples keep the data's own units and tones.
  Canvas canvas;  ///< With no height, the size of the training crops.
  double effort = 1;
  bool smooth = false;  ///< As in ChainRun.

  static constexpr int kMostSamples = 100'000'000;
  static constexpr int kMostImages = 100'000;
  static constexpr int kMostZoom = 32;
};

/// Draws the samples and writes them, leaving nothing half-written. In images of patches zero is
/// mid-grey, and the value returned, if all share one scale, is white. Throws InputError, before
/// the drawing where it can, or Cancelled.
std::optional<float> write_samples(const std::filesystem::path& path, const Model& model,
                                   const Preprocess& preprocess, const SampleExport& request,
                                   const Progress& progress = {});

}  // namespace patchscope
