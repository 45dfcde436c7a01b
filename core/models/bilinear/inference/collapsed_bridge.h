#pragma once

#include "core/models/bilinear/inference/given_scales.h"
#include "core/models/bilinear/inference/patch_bridge.h"

namespace patchscope::bilinear {

/// Anneals d alone, with c integrated out. No conditioning of Φ or Θ makes it stiff, but every
/// gradient factorises an (L, L) matrix for each lane.
///
/// The path starts from the prior, unless the d are few and log-normal. An unfamiliar patch can
/// then have a mode so far out in the prior's tail that no chain would find it, so the path starts
/// from a broader Gaussian, and tempers the prior along with the likelihood.
class CollapsedBridge final : public PatchBridge {
 public:
  /// The parameters must outlive this. Only the exact arithmetic can bear a broad start.
  CollapsedBridge(const Parameters& parameters, GivenScales::Arithmetic arithmetic);

  int dimension() const override { return parameters_.d_size(); }
  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override;
  /// With few d, proposes a long step or a change of sign, which can cross between modes.
  void jump(Chains& chains, Random& random) override;

  std::vector<float> widths() const override;

  void observe(const Tile& patches) override;
  const Lanes& constant() const override { return constant_; }
  void guess(Tile& position) override;
  void draw(Tile& position, Random& random) override;
  void place(const Latents& latents, Tile& position, Random& random) override;

  const ScaleCoordinates& scales() const { return *scales_; }

 private:
  void broaden_start();
  /// Evaluates p(x | d) in each lane whose g is not that of its last two evaluations with an
  /// energy.
  void evaluate_lanes(bool remember);

  /// p(x | d) at one g in each lane, with one lane a row.
  struct Visit {
    Matrix g, by_g;
    Lanes energy;
  };

  const Parameters& parameters_;
  std::unique_ptr<ScaleCoordinates> scales_;
  std::unique_ptr<GivenScales> given_;
  std::vector<float> start_deviations_;  // Of each w, or empty to start from the prior.
  Matrix patches_;                       // (kLanes, L)
  Lanes constant_;
  Tile u_, d_, by_d_;
  Visit now_;
  std::array<Visit, 2> remembered_;
  std::array<int, kLanes> older_{};
};

}  // namespace patchscope::bilinear
