#pragma once

#include <memory>

#include "core/data/preprocess.h"
#include "core/models/model.h"
#include "core/numeric/random.h"
#include "core/sampling/energy.h"

namespace patchscope {

/// The principal components of prepared patches. Restoration takes the model's density for those
/// that whitening keeps, and a Gaussian for each of the others.
struct Components {
  explicit Components(const Preprocess& preprocess);

  int kept = 0;                   ///< They come first.
  std::vector<float> deviations;  ///< (D), never 0.
  Matrix to_model;                ///< (L, kept): from components of unit variance to the model's x.
};

/// The energy of a tile of damaged patches, over vectors (t, h). The coordinates t are a
/// subclass's own, scaled so that their posterior is about as wide as a unit Gaussian, and h are
/// the model's latents. One thread uses it at a time.
class PatchPosterior : public Energy {
 public:
  PatchPosterior(const Model& model, int own_coordinates);

  int dimension() const final { return own_ + joint_.rows() - inputs_.rows(); }
  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) final;

  /// The posterior mean of t, (own coordinates, kLanes), by Hamiltonian Monte Carlo from 0.
  Tile mean(double effort, Random& random);

 protected:
  /// Writes the model's input x, (L, kLanes), for the coordinates at `own`.
  virtual void to_model(const float* own, Tile& inputs) = 0;
  /// Follows to_model(). Given the model's gradient in x, writes the whole gradient in t, and adds
  /// the rest of the energy.
  virtual void from_model(const float* input_gradient, float* own_gradient, Lanes* energy) = 0;

 private:
  std::unique_ptr<Energy> model_;
  int own_;
  Tile inputs_;
  Tile joint_;
  Tile joint_gradient_;
};

}  // namespace patchscope
