#pragma once

#include <span>

#include "core/base/progress.h"
#include "core/models/bilinear/learners/options.h"
#include "core/numeric/tile.h"

namespace patchscope::bilinear {

/// A tile of patches with one sample of their latents.
struct CompletedTile {
  Tile x;
  Latents latents;
};

struct Misfit {
  double value = 0;  ///< The mean of ½‖x − Φa‖².
  Matrix by_phi, by_theta, by_psi;
};
Misfit mean_misfit(const Parameters& parameters, std::span<const CompletedTile> tiles,
                   const Progress& progress = {});

/// The paper's M-step: L-BFGS on the misfit, then the prior's own, then renormalisation.
/// It may move a common factor from every d to the parameters. Throws Diverged.
Parameters maximise(Parameters parameters, std::span<CompletedTile> tiles, const Options& options,
                    const Progress& progress);

}  // namespace patchscope::bilinear
