#pragma once

#include "core/models/field/units.h"
#include "core/numeric/random.h"

// What a field's learner measures once on the training crops, (N, crop.size()).

namespace patchscope::field {

/// As Parameters::autocovariance. Its spectrum is the mean periodogram of the crops.
Matrix measure_autocovariance(const Matrix& crops, const PatchShape& crop);

/// (count, side · side · channels): windows at random places in random images.
Matrix random_windows(std::span<const Planes> images, int side, int count, Random& random);

/// A symmetric matrix that partly whitens the windows, and leaves their mean variance at 1. Filters
/// learn in its coordinates, or the strongest frequencies would take up all of the gradient.
Matrix window_whitening(const Matrix& windows);

/// The sliced Wasserstein distance between the small windows of some images and those of the data.
/// It is the mean, over fixed random filters, of how far the two distributions of responses lie
/// apart, in deviations of the data's. Unlike a correlation it counts blur as an error.
class SampleDistance {
 public:
  SampleDistance(std::span<const Planes> data, int side);

  double of(std::span<const Planes> images) const;

 private:
  /// (filters, windows), with each row sorted.
  Matrix quantiles(std::span<const Planes> images, int count) const;

  int side_;
  Matrix filters_;
  Matrix of_data_;
};

}  // namespace patchscope::field
