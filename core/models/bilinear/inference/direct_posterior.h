#pragma once

#include "core/models/bilinear/inference/posterior.h"
#include "core/models/bilinear/priors/scale_coordinates.h"

namespace patchscope::bilinear {

/// What DirectPosterior needs of the parameters, computed once for all threads.
struct DirectFrame {
  explicit DirectFrame(const Parameters& source);

  Parameters parameters;
  std::unique_ptr<ScaleCoordinates> scales;
  TileWeights theta_transposed;
  TileWeights psi_transposed;
  Matrix gram;  ///< ΦᵀΦ, or empty where two products with Φ cost less.
};

/// The paper's coordinates (c, w), with E = β ‖x − Φa‖² / 2σ² + ½‖c‖² + E(w). They serve any model,
/// but are stiff: a step must be shorter than about σ over the patch's contrast.
class DirectPosterior final : public Posterior {
 public:
  /// The frame must outlive this, and may be assigned to between uses.
  explicit DirectPosterior(const DirectFrame& frame);

  int dimension() const override;
  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override;

  void observe(const Tile& patches) override;
  const Lanes& constant() const override { return constant_; }
  void guess(Tile& position) override;
  void draw(Tile& position, Random& random) override;
  void place(const Latents& latents, Tile& position, Random& random) override;
  Latents latents(const Tile& position) override;
  void gradient_in_patches(float* out) override;

 private:
  const DirectFrame& frame_;
  Lanes constant_;
  Tile minus_x_, minus_projection_;  // −x and −Φᵀx
  Tile u_, d_, by_d_;
  Tile f_, g_, a_, by_a_;
  Tile misfit_;  // Φa − x
};

}  // namespace patchscope::bilinear
