#pragma once

#include "core/models/bilinear/parameters.h"
#include "core/sampling/annealing.h"

namespace patchscope::bilinear {

/// The latents of a tile of patches, in some coordinates. At β = 0 the density is one that draw()
/// samples exactly, and at β = 1 it is the posterior, with log p(x) = log Z₁/Z₀ − constant().
class Posterior : public Bridge {
 public:
  /// `patches` is (L, kLanes).
  virtual void observe(const Tile& patches) = 0;
  /// The part of the energy at β = 1 that evaluate() leaves out, as it depends on no latent.
  virtual const Lanes& constant() const = 0;

  /// A start for a search or a chain, with the observed patches' contrast.
  virtual void guess(Tile& position) = 0;
  /// An exact draw at β = 0.
  virtual void draw(Tile& position, Random& random) = 0;
  /// Where these latents lie. Given an exact draw of them, the position is one too.
  virtual void place(const Latents& latents, Tile& position, Random& random) = 0;
  /// The reverse. Where c is not determined, it is the conditional mean.
  virtual Latents latents(const Tile& position) = 0;

  /// After evaluate() at β = 1: the gradient of the energy and the constant in the patches.
  virtual void gradient_in_patches(float* out) = 0;
};

}  // namespace patchscope::bilinear
