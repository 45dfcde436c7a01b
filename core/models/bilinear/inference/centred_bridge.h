#pragma once

#include "core/models/bilinear/inference/adapted_posterior.h"

namespace patchscope::bilinear {

/// Anneals in the adapted coordinates from a Gaussian that a pilot run centres on each patch's
/// posterior. That path is far shorter than the one from the prior, but it follows a single mode.
class CentredBridge final : public PatchBridge {
 public:
  /// Whether Φ is not overcomplete, and neither d nor Ψ can be negative.
  static bool suits(const AdaptedFrame& frame);
  /// The frame must suit, be prepared for annealing, and outlive this.
  explicit CentredBridge(const AdaptedFrame& frame);

  int dimension() const override { return posterior_.dimension(); }
  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override;

  void observe(const Tile& patches) override { posterior_.observe(patches); }
  /// Also fits the Gaussian, which all that follows needs.
  void tune(Chains& chains, AnnealingPath& path, Random& random, const Progress& progress) override;
  const Lanes& constant() const override { return constant_; }
  void draw(Tile& position, Random& random) override;
  void place(const Latents& latents, Tile& position, Random& random) override;

 private:
  int features() const { return frame_.coupling.psi.values().rows(); }
  int d_size() const { return dimension() - features(); }
  /// From each chain's mean position, and its mean of ‖w‖².
  void fit_gaussian(const Tile& means, const Lanes& squares);

  const AdaptedFrame& frame_;
  AdaptedPosterior posterior_;
  Tile centre_;
  Lanes w_precision_;  // z has the precision of the frame's base density.
  Lanes constant_;
  Tile offset_, pull_;
};

}  // namespace patchscope::bilinear
