#pragma once

#include <optional>

#include "core/models/bilinear/inference/adapted_frame.h"
#include "core/models/bilinear/inference/posterior.h"
#include "core/models/bilinear/inference/posterior_samples.h"
#include "core/models/bilinear/inference/rotation.h"

namespace patchscope::bilinear {

/// Coordinates (z, w, ξ) in which the posterior is close to a standard normal at any contrast and
/// any σ, and in which a particle stays good when the parameters move. z is Rotation's and w is
/// ScaleCoordinates'. If M > L, a₀ = Φ⁺x + τ (I − Φ⁺Φ) ξ, where τ follows the patch's contrast;
/// the rest of ξ is standard normal and does nothing.
class AdaptedPosterior final : public Posterior {
 public:
  /// The frame must outlive this, and may be assigned to between uses.
  explicit AdaptedPosterior(const AdaptedFrame& frame);

  int dimension() const override;
  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override;
  /// Under a signed prior, proposes to flip the sign of one d in each lane.
  void jump(Chains& chains, Random& random) override;
  std::vector<float> widths() const override;

  void observe(const Tile& patches) override;
  const Lanes& constant() const override { return constant_; }
  void guess(Tile& position) override;
  void draw(Tile& position, Random& random) override;
  void place(const Latents& latents, Tile& position, Random& random) override;
  Latents latents(const Tile& position) override;
  void gradient_in_patches(float* out) override;

  /// A learner stores a particle with d in place of w, which outlasts a change of the prior.
  void from_stored(Tile& particle);
  /// Fills one tile of `samples`, and brings `position` to the stored form. β must be 1.
  void to_stored(Tile& position, PosteriorSamples& samples, int tile);

 private:
  int features() const { return frame_.coupling.psi.values().rows(); }
  int d_size() const { return frame_.coupling.psi.values().cols(); }
  /// As far as the rotation's f and e.
  void forward(const Tile& position, Precision precision);
  /// As far as the rotation's gradients.
  void backward(const Tile& position, float* by_z, Lanes* energy);
  void project_on_null_space(float* values, Precision precision);

  const AdaptedFrame& frame_;
  Rotation rotation_;
  Lanes constant_;
  Tile x_, residual_;
  Tile u_, d_, by_d_, scratch_;
  // For an overcomplete basis.
  Lanes tau_;
  Tile least_norm_, null_part_, in_rows_;
  std::optional<Chains> before_jump_;
};

}  // namespace patchscope::bilinear
