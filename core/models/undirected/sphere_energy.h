#pragma once

#include "core/sampling/hmc.h"

namespace patchscope {

/// Holds each particle on a sphere of its own: E(z) = F(r z/‖z‖) + ½‖z‖². The direction of z then
/// follows exp(−F) on the sphere of radius r, plain HMC can sample it, and r can change between
/// steps. The spheres lie at right angles to the rows of `excluded`.
class SphereEnergy final : public Energy {
 public:
  /// `free_energy` must outlive this.
  explicit SphereEnergy(Energy& free_energy, Matrix excluded = {});

  int dimension() const override { return points_.rows(); }
  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override;

  /// The x = r z/‖z‖ of the last evaluation.
  const Tile& points() const { return points_; }
  /// Moves a tile of patches into the space of the spheres.
  void project(Tile& patches);
  /// ∂F/∂ log r at those points.
  const Lanes& slopes() const { return slopes_; }

  Lanes radii;

 private:
  Energy& free_energy_;
  Matrix excluded_;
  Tile points_;
  Tile unused_;
  Lanes slopes_;
};

/// Points each lane of `position`, which holds normal noise, along the same lane of `patches`.
void aim_at(const Tile& patches, Tile& position);

/// HMC's transition with the steps jittered, so that no trajectory keeps returning to its start.
Lanes jittered_transition(Hmc& hmc, Energy& target, Chains& chains, const Lanes& step, int steps,
                          Random& random);

/// F for chains that are fresh under a SphereEnergy, whose own energy also has ½‖z‖².
Lanes free_energies_on_spheres(const Chains& chains);

}  // namespace patchscope
