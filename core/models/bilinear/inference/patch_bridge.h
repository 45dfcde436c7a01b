#pragma once

#include "core/models/bilinear/parameters.h"
#include "core/sampling/annealing.h"

namespace patchscope::bilinear {

/// A path of densities over the latents of a tile of patches. At β = 0 the density is one that
/// draw() samples exactly, and at β = 1 it is the posterior, with log p(x) = log Z₁/Z₀ −
/// constant().
class PatchBridge : public Bridge {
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

  /// A pilot run on the observed patches, which uses up `chains` and fills in the path's steps.
  /// Lanes 2i and 2i + 1 must hold the same patch.
  virtual void tune(Chains& chains, AnnealingPath& path, Random& random, const Progress& progress) {
    draw(chains.position, random);
    tune_steps(*this, chains, path, random, progress);
  }
};

}  // namespace patchscope::bilinear
