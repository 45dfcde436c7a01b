#pragma once

#include <memory>

#include "core/analysis/restoration/overlap.h"
#include "core/numeric/random.h"

namespace patchscope {

/// Gives the posterior means of patches under white Gaussian noise of one deviation. Several
/// threads may use one at once. The model and the preprocessing must outlive it.
class PatchDenoiser {
 public:
  virtual ~PatchDenoiser() = default;

  /// The most patches that denoise() takes.
  virtual int batch_size() const = 0;
  /// The spacing of patches that is worth its time.
  virtual int usual_stride() const = 0;
  /// `patches` is (count, D), raw.
  virtual RestoredPatches denoise(Matrix patches, Random& random) const = 0;
};

/// For any model, by Hamiltonian Monte Carlo. `effort` multiplies the chains' length.
std::unique_ptr<PatchDenoiser> sampling_denoiser(const Model& model, const Preprocess& preprocess,
                                                 float noise, double effort);

/// In closed form. Null unless the model offers SharedBases and the preprocessing is linear.
std::unique_ptr<PatchDenoiser> wiener_denoiser(const Model& model, const Preprocess& preprocess,
                                               float noise);

/// Whether white noise in the pixels stays white, and of one size, in prepared patches.
inline bool is_linear(const Preprocess& preprocess) {
  return !preprocess.log && !preprocess.srgb_to_linear && preprocess.patch_norm == 0;
}

}  // namespace patchscope
