#pragma once

#include <deque>
#include <functional>

#include "core/analysis/features/patch_coder.h"
#include "core/analysis/features/pooled_grid.h"
#include "core/data/image_stream.h"

namespace patchscope {

/// Receives some rows of features, and the label of each.
using FeatureSink = std::function<void(const Matrix& rows, const std::vector<std::string>& labels)>;

/// Turns a stream of images into a stream of features, in order. Patches are encoded in batches of
/// one size, whether the images are tiny or huge, so memory stays level.
class ImageEncoder {
 public:
  /// `progress` serves only to stop the work.
  ImageEncoder(FeatureMap map, FeatureSink sink, const Progress& progress);

  /// Takes an image that conform() has treated. Throws InputError if it is smaller than a patch, or
  /// would give other features than those before it. Returns how many rows it will give.
  int add(const StreamedImage& item);
  /// Hands over what is left.
  void finish();

 private:
  /// An image whose patches are not all encoded yet.
  struct Pending {
    int patches_left = 0;
    std::string label;
    PooledGrid grid;
  };
  /// The rows of the batch that are of one image.
  struct Stretch {
    int first = 0;
    int count = 0;
  };

  void check_grid(int rows, int columns, const StreamedImage& item);
  void pool(const Matrix& raw, std::span<const Stretch> stretches);
  void encode_batch();

  FeatureMap map_;
  PatchCoder coder_;
  FeatureSink sink_;
  Progress progress_;
  std::deque<Pending> pending_;
  std::pair<int, int> first_grid_;
  Matrix batch_;
  int filled_ = 0;
};

/// Applies the options' `scaling` to each row.
void scale_features(Matrix& rows, const FeatureOptions& options);

}  // namespace patchscope
