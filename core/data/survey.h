#pragma once

#include <string>
#include <vector>

#include "core/data/dataset.h"

// What the Data page and `inspect` tell about a data set.

namespace patchscope {

/// The same patches at one point of the preprocessing.
struct PatchStage {
  std::string title;
  Matrix pixels;  ///< (N, D). Whitened patches are turned back to pixels, but not de-whitened.
};
/// The raw patches, then the result of each step that is switched on.
std::vector<PatchStage> preprocessing_stages(const Preprocess& preprocess, const Matrix& raw);

struct Thumbnail {
  std::string name;
  Image image;  ///< From 0 to 1; signed data and floats are stretched to fit.
};
/// About `count` pictures, spread over the files that were used, none more than `side` a side.
std::vector<Thumbnail> make_thumbnails(const std::vector<FileReport>& files,
                                       const Preprocess& preprocess, const Settings& settings,
                                       int count, int side, const Progress& progress = {});

/// Which values of an image in shares of full scale to show as black and white: 0 and 1 if its
/// pixels fill that range, and otherwise its own extremes.
struct DisplayRange {
  DisplayRange() = default;
  explicit DisplayRange(const Image& image);

  /// From 0 to 1. What is not finite is black.
  Image apply(Image image) const;

  float black = 0;
  float white = 1;
};

/// In bytes, for the data alone. A learner keeps its own state beside them.
struct MemoryEstimate {
  double loading = 0;   ///< At the peak: raw and whitened patches, and the largest image.
  double training = 0;  ///< The whitened patches.
};
/// For `settings`, which need not be those that the files were loaded with.
MemoryEstimate estimate_memory(const std::vector<FileReport>& files, const Settings& settings);

/// "481 × 321, colour", or "10 of 512 × 512, grey".
std::string contents_text(const FileReport& file);
/// "12 zero, 3 NaN"; empty if there are none.
std::string odd_pixels_text(const PixelCounts& counts);

}  // namespace patchscope
