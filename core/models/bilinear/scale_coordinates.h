#pragma once

#include <vector>

#include "core/models/bilinear/prior.h"
#include "core/numeric/tile.h"

namespace patchscope::bilinear {

/// The coordinates w in which a sampler moves d, and the prior's energy in them: u = B w, and a
/// link takes u to d. Any thread may use it. Pointers are to the lanes of K coordinates.
class ScaleCoordinates {
 public:
  enum class Link {
    exponential,
    sinh,  ///< Signed, and like the exponential away from 0.
    identity,
    folded,  ///< d = |u|. Crossing zero in u is the paper's reflection of d and its momentum.
  };

  ScaleCoordinates() = default;
  /// B gives w about unit variance under the posterior, if a patch adds the precision
  /// `information` to each u. These throw Diverged if Ω is singular.
  ScaleCoordinates(const Prior& prior, std::vector<float> information);
  /// The same, except that an exponential or Laplace d is its own coordinate, as in the paper.
  static ScaleCoordinates direct(const Prior& prior, int size);

  Link link() const { return form_.link; }

  void expand(const float* w, float* u, float* d) const;
  /// The inverse, which first brings `d` into the prior's support and leaves u there.
  void compress(float* d, float* w) const;
  /// Takes a gradient in d, which it overwrites, to one in w, and adds the prior's gradient and
  /// energy.
  void pull_back(const float* w, const float* u, const float* d, float* by_d, float* by_w,
                 Lanes* energy) const;

  /// The energy of one coordinate, with the terms that a family lacks at 0:
  /// ½ gaussian (w² − information u²) + linear d + ½ square d² − pull u + |d / width|^power.
  struct Form {
    Link link = Link::exponential;
    float gaussian = 0;
    float linear = 0;
    float square = 0;
    float pull = 0;
    float width = 1;
    float power = 0;
    std::vector<float> information;
    std::vector<float> stretch;  ///< The diagonal of B, or ones if B is full.
  };

 private:
  Form form_;
  Matrix stretch_;  ///< B and B⁻¹, for the correlated prior.
  Matrix shrink_;
};

}  // namespace patchscope::bilinear
