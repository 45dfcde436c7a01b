#pragma once

#include <vector>

#include "core/models/bilinear/parameters.h"

namespace patchscope::bilinear {

/// A batch of posterior samples, one a column, with what the M-step needs of each. "by" names the
/// energy's gradient in a variable of Rotation.
struct PosteriorSamples {
  PosteriorSamples() = default;
  PosteriorSamples(const Parameters& model, int tiles)
      : a(model.features(), tiles * kLanes),
        by_a0(a),
        f(a),
        by_f(a),
        by_g(a),
        d(model.d_size(), a.cols()),
        residual(model.features() < model.inputs() ? model.inputs() : 0, a.cols()),
        signal_fractions(tiles, model.features()),
        by_log_sigma(tiles) {}

  int count() const { return a.cols(); }

  Matrix a, by_a0;  ///< (M, count)
  Matrix f;
  Matrix by_f;  ///< g ⊙ by_a0: the gradient in f, less the part that depends on the noise alone.
  Matrix by_g;
  Matrix d;                          ///< (K, count)
  Matrix residual;                   ///< x − ΦΦ⁺x, if M < L.
  Matrix signal_fractions;           ///< (tiles, M): g² / (g² + s²), summed over the lanes.
  std::vector<double> by_log_sigma;  ///< For each tile, summed over the lanes.
};

}  // namespace patchscope::bilinear
