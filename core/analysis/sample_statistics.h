#pragma once

#include <vector>

#include "core/data/preprocess.h"

// Statistics by which a model's samples are told from data. Every matrix has one patch a row.

namespace patchscope {

/// log₁₀ of each whitened patch's root mean square. Flat patches count as 10⁻³.
std::vector<float> log_contrasts(const Matrix& whitened);

struct RadialSpectrum {
  std::vector<double> frequencies;  ///< In cycles per pixel, above 0 and up to ½.
  std::vector<double> power;        ///< White noise of variance v has v at every frequency.
};

/// The mean over patches, channels and orientations. `pixels` is (N, D).
RadialSpectrum radial_spectrum(const Matrix& pixels, const PatchShape& shape);

struct FilterPair {
  int first = 0;
  int second = 0;

  bool operator==(const FilterPair&) const = default;
};

/// Up to `count` pairs of columns whose magnitudes correlate most, strongest first. If `filter` is
/// not −1, it is the first of every pair.
std::vector<FilterPair> dependent_pairs(const Matrix& activations, int count, int filter = -1);

/// Each column's root mean square.
std::vector<float> activation_scales(const Matrix& activations);

/// (bins, bins): the density of (first, second), pooled over the pairs, from −limit to limit in
/// units of `scales`. First runs to the right and second upward, so row 0 is the highest.
Matrix joint_density(const Matrix& activations, const std::vector<float>& scales,
                     const std::vector<FilterPair>& pairs, int bins, float limit);

}  // namespace patchscope
