#pragma once

#include <string>
#include <vector>

#include "core/analysis/patch/place.h"
#include "core/models/capabilities.h"

namespace patchscope {

enum class Motion { right, down, rotation };

/// How much of a patch's description survives when the patch moves.
struct Stability {
  struct Curve {
    std::string symbol;
    /// For each amount: the correlation, across the variables, with their values at rest. Latents
    /// on a logarithmic scale count by their logarithms.
    std::vector<double> correlation;
  };

  Motion motion = Motion::right;
  std::vector<double> amounts;  ///< Pixels or degrees, symmetric about 0.
  Matrix patches;               ///< (amounts, L)
  /// One for each block of latents, then the first bank's activations and their magnitudes. Sizes
  /// outlast signs under any movement, so the magnitudes are what a stable code has to beat.
  std::vector<Curve> curves;
};

/// The mean over `others`, unrelated patches (N, L), is taken from each variable first: one that is
/// the same for every patch says nothing, however stable. There may be none.
Stability measure_stability(const Model& model, const Preprocess& preprocess,
                            const PatchPlace& place, Motion motion, const Matrix& others,
                            Encoding encoding, const Progress& progress = {});

}  // namespace patchscope
