#pragma once

#include <span>
#include <vector>

#include "core/base/progress.h"
#include "core/data/preprocess.h"

namespace patchscope {

/// amplitude · exp(−u²/2 width² − v²/2 length²) · cos(2π frequency u + phase), where u runs across
/// the stripes from the centre and v along them. Lengths are in pixels and angles in radians.
struct Gabor {
  float x = 0;  ///< To the right of the centre of the top left pixel.
  float y = 0;  ///< Below it.
  /// Of the stripes, anticlockwise from horizontal as the eye sees them, in [0, π).
  float orientation = 0;
  float frequency = 0.25F;  ///< Cycles a pixel.
  float phase = 0;          ///< In [−π, π].
  float width = 1;
  float length = 1;
  float amplitude = 1;

  float envelope(float column, float row) const;
  float at(float column, float row) const;
  /// The full widths of the spectrum's peak at half its height: in octaves, and in radians.
  float frequency_bandwidth() const;
  float orientation_bandwidth() const;
};

/// A Gabor function plus a constant, in one colour.
struct GaborFit : Gabor {
  static constexpr float kGoodQuality = 0.6F;
  static constexpr int kSmallestSide = 4;
  /// The least frequency · width of a fit. With fewer cycles across the envelope, an edge fits ever
  /// better as the frequency falls to 0 and the amplitude grows, and the frequency means nothing.
  static constexpr float kFewestCycles = 0.22F;

  /// Where the filter lies: the centroid of the squared envelope inside the patch. The centre
  /// itself is all but free to slide along stripes that cross the whole patch.
  float position_x = 0;
  float position_y = 0;
  float offset = 0;
  std::vector<float> colour;  ///< A unit vector, with a weight for each channel.
  float quality = 0;          ///< The share of the picture's variance that the fit explains.
  float cycles = 1;           ///< Across the patch's longer side.

  /// Below one cycle a fit is a ramp or a blob, and fits the smooth noise of an untrained basis.
  bool good() const { return quality >= kGoodQuality && cycles >= 1; }
  /// Whether the fit stopped at kFewestCycles, so that frequency_bandwidth() is only a lower bound.
  bool bandwidth_at_limit() const { return frequency * width < 1.01F * kFewestCycles; }
  /// The fraction of the fit's energy that is not grey.
  float colourfulness() const;
  std::vector<float> picture(const PatchShape& shape) const;
};

/// Least squares, from starts that the spectrum suggests. A picture that is flat, or smaller than
/// 4 × 4, gets a quality of 0.
GaborFit fit_gabor(std::span<const float> picture, const PatchShape& shape);

/// One fit for each row of `pictures`.
std::vector<GaborFit> fit_gabors(const Matrix& pictures, const PatchShape& shape,
                                 const Progress& progress = {});

int count_good(std::span<const GaborFit> fits);

}  // namespace patchscope
