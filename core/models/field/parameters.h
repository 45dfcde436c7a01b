#pragma once

#include "core/data/patch_shape.h"
#include "core/models/record.h"

namespace patchscope::field {

/// A field of mean and covariance units. With u = W∗x and y = C∗x at every pixel,
///
///   E(x) = ½ xᵀAx − bᵛ·x − Σ [softplus(u + bᵐ) − ρu − ½κu²] − Σ softplus(bᶜ − ½Py²)
///
/// A is a convolution too, and acts on each channel alone. It can match any power spectrum. ρ and κ
/// take out each mean unit's average slope and curvature, which leaves the units to learn only what
/// is not Gaussian.
///
/// A table of lags has an odd number of rows and columns, with lag (0, 0) in the middle.
struct Parameters {
  PatchShape crop;  ///< Of the training data.
  int side = 0;     ///< Of a filter.
  int reach = 0;    ///< The longest lag of `cepstrum`.

  Matrix filters;  ///< W, and below it C: (filters, side · side · channels), channels last.
  Matrix pools;    ///< P ≥ 0: (covariance units, covariance filters)
  std::vector<float> mean_bias;        ///< bᵐ
  std::vector<float> slope;            ///< ρ
  std::vector<float> curvature;        ///< κ ≥ 0
  std::vector<float> covariance_bias;  ///< bᶜ
  std::vector<float> pixel_bias;       ///< bᵛ, for each channel.
  /// A table of lags for each channel, whose Fourier transform is the logarithm of A's.
  Matrix cepstrum;
  /// The same of the training data's autocovariance, over all the lags within a crop. It is no part
  /// of the energy: chains start from a Gaussian that has it.
  Matrix autocovariance;

  int mean_units() const { return static_cast<int>(mean_bias.size()); }
  PatchShape window() const { return {side, side, crop.channels}; }

  Record record() const;
  /// Throws InputError.
  static Parameters from(const Record& record);
  bool finite() const;
  /// Moves every learned array this `fraction` of the way to `other`'s.
  void move_toward(const Parameters& other, float fraction);
};

}  // namespace patchscope::field
