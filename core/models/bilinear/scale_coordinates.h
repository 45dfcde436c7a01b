#pragma once

#include "core/models/bilinear/prior.h"
#include "core/numeric/tile.h"

namespace patchscope::bilinear {

/// The coordinates w in which a sampler moves d, and the prior's energy in them: u = B w, and d is
/// e^u, u or |u|. B gives w about unit variance under the posterior. Any thread may use it.
/// Pointers are to the lanes of K coordinates.
class ScaleCoordinates {
 public:
  enum class Link {
    exponential,
    identity,
    /// For the exponential prior. Crossing zero in u is the paper's reflection of d and its
    /// momentum.
    folded,
  };

  ScaleCoordinates() = default;
  /// `information` is the precision that a patch is expected to add to each u. At 0, the
  /// exponential and Laplace priors keep the paper's coordinates. Throws Diverged if Ω is singular.
  ScaleCoordinates(const Prior& prior, int size, float information);

  Link link() const { return form_.link; }

  void expand(const float* w, float* u, float* d) const;
  /// The inverse, which first brings `d` into the prior's support and leaves u there.
  void compress(float* d, float* w) const;
  /// Takes a gradient in d, which it overwrites, to one in w, and adds the prior's gradient and
  /// energy.
  void pull_back(const float* w, const float* u, const float* d, float* by_d, float* by_w,
                 Lanes* energy) const;

  /// The energy of one coordinate, with the terms that a family lacks at 0:
  /// ½ gaussian · w² − ½ excess · u² + linear · d + ½ square · d² − pull · u + |u / width|^power.
  struct Form {
    Link link = Link::exponential;
    float stretch = 1;  ///< B, where it is a multiple of I.
    float gaussian = 0;
    float excess = 0;
    float linear = 0;
    float square = 0;
    float pull = 0;
    float width = 1;
    float power = 0;
  };

 private:
  int size_ = 0;
  Form form_;
  Matrix stretch_;  ///< B and B⁻¹, for the correlated prior.
  Matrix shrink_;
};

}  // namespace patchscope::bilinear
