#pragma once

#include "core/models/bilinear/inference/adapted_frame.h"
#include "core/models/bilinear/inference/posterior_samples.h"
#include "core/models/bilinear/learners/options.h"
#include "core/numeric/adam.h"

namespace patchscope::bilinear {

/// How far one batch moves each parameter. At 0 it stays as it is.
struct Rates {
  float phi = 0;
  float psi = 0;
  float theta = 0;
  float prior = 0;
  float sigma = 0;
  bool signed_psi = false;  ///< Whether an entry of Ψ may change sign.
};

/// The fast learner's M-step. Every move is relative, so the rates hold at any scale of the data,
/// and none can make a matrix singular.
class BatchUpdate {
 public:
  /// `batch` was drawn under `frame`, which was made from `parameters`. Throws Diverged.
  void apply(const PosteriorSamples& batch, const AdaptedFrame& frame, const Rates& rates,
             Parameters& parameters);

  void store(Record& state) const;
  void restore(const Record& state);

 private:
  Adam phi_;
  Adam ridge_;
  Adam psi_;
  Adam sigma_;
};

/// ∂ log p / ∂ε for Φ ← Φ (I + ε), as a mean over the batch. It weighs two estimates feature by
/// feature: one is steady where the signal is strong, the other where the noise is.
Matrix relative_phi_gradient(const PosteriorSamples& batch);
/// ∂ log p / ∂ log Ψ.
Matrix log_psi_gradient(const PosteriorSamples& batch, const AdaptedFrame& frame);
/// ∂ log p / ∂ε for Θ ← (I + ε) Θ, in the frame's Θ.
Matrix relative_theta_gradient(const PosteriorSamples& batch);

}  // namespace patchscope::bilinear
