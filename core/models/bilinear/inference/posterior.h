#pragma once

#include "core/models/bilinear/inference/patch_bridge.h"

namespace patchscope::bilinear {

/// All the latents of a tile of patches, in some coordinates.
class Posterior : public PatchBridge {
 public:
  /// The reverse of place(). Where c is not determined, it is the conditional mean.
  virtual Latents latents(const Tile& position) = 0;

  /// After evaluate() at β = 1: the gradient of the energy and the constant in the patches.
  virtual void gradient_in_patches(float* out) = 0;
};

}  // namespace patchscope::bilinear
