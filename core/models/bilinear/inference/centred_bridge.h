#pragma once

#include "core/models/bilinear/inference/adapted_frame.h"
#include "core/models/bilinear/inference/patch_bridge.h"

namespace patchscope::bilinear {

/// Anneals from a Gaussian that a pilot run centres on each patch's posterior. That path is far
/// shorter than the one from the prior, but it follows a single mode.
class CentredBridge final : public PatchBridge {
 public:
  /// `posterior` is over (z, w), and its own path starts from `z_base` and the prior on w, which
  /// has this normaliser. `z_base` is null if there is no z, and otherwise must outlive this.
  CentredBridge(std::unique_ptr<PatchBridge> posterior, const BaseDensity* z_base,
                double prior_log_normaliser);

  int dimension() const override { return posterior_->dimension(); }
  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override;

  void observe(const Tile& patches) override { posterior_->observe(patches); }
  /// Also fits the Gaussian, which all that follows needs.
  void tune(Chains& chains, AnnealingPath& path, Random& random, const Progress& progress) override;
  const Lanes& constant() const override { return constant_; }
  void guess(Tile& position) override { posterior_->guess(position); }
  void draw(Tile& position, Random& random) override;
  void place(const Latents& latents, Tile& position, Random& random) override;

 private:
  int features() const { return z_base_ ? z_base_->factor.rows() : 0; }
  int d_size() const { return dimension() - features(); }
  /// From each chain's mean position, and its mean of ‖w‖².
  void fit_gaussian(const Tile& means, const Lanes& squares);

  std::unique_ptr<PatchBridge> posterior_;
  const BaseDensity* z_base_;
  double prior_log_normaliser_;
  Tile centre_;
  Lanes w_precision_;
  Lanes constant_;
  Tile offset_, pull_;
};

}  // namespace patchscope::bilinear
