#pragma once

#include "core/base/progress.h"
#include "core/models/field/fourier.h"
#include "core/models/field/tile_kernels.h"
#include "core/models/image_model.h"

// The hidden units' part of a field's energy, at every position of the filters' window.

namespace patchscope::field {

/// An image as one plane for each channel, in which every window lies whole.
struct Planes {
  /// Zeros.
  Planes(Extent extent, int channels);
  /// Of a crop with its channels last, whose windows are those inside it.
  static Planes of_crop(std::span<const float> crop, const PatchShape& shape);
  /// Of a chain's torus, for windows of this `side`.
  static Planes of_chain(const ImageChain& chain, int side);

  Extent extent;
  Matrix values;  ///< (channels, area + kSlack)
};

/// −∂E/∂x of the units, in the shape of the chain's position. It uses all the threads.
Matrix force_of_units(const Parameters& parameters, const ImageChain& chain,
                      const Progress& progress);

double energy_of_units(const Parameters& parameters, const Planes& image);

/// Sums over windows, of −∂E/∂θ and of what learning needs besides.
struct Statistics {
  explicit Statistics(const Parameters& parameters);

  void add(const Parameters& parameters, const Planes& image);
  /// Adds the means of `other`, times `weight`.
  void add_means(const Statistics& other, float weight);

  int windows = 0;
  Matrix filters;
  Matrix pools;
  std::vector<float> mean_units;  ///< Their probabilities.
  std::vector<float> variances;   ///< Of the mean units.
  std::vector<float> covariance_units;
};

}  // namespace patchscope::field
