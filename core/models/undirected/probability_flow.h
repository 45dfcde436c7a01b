#pragma once

#include <span>
#include <vector>

#include "core/models/undirected/batch_tile.h"
#include "core/models/undirected/coordinates.h"

namespace patchscope {

/// How probability flow may move one array. The matrices are in the coordinates, and empty for an
/// array that stays fixed.
struct FlowArray {
  Coordinates coordinates = Coordinates::plain;
  Matrix gains;  ///< The step of gradient descent, per unit of gradient.
  Matrix step;   ///< That step, and afterwards the one that was found.
};

/// One round of persistent minimum probability flow (Sohl-Dickstein et al. 2011). With
/// Δ = F(x; origin + step) − F(x; origin), L-BFGS lowers
///
///     2 log ⟨exp(Δ/2)⟩_patches + 2 log ⟨exp(−Δ/2)⟩_samples + Σ step² / 2 gain.
///
/// The last term keeps the parameters from fitting one small batch. The tiles hold the patches and
/// the weighted samples, each with its F at `origin`.
void minimise_probability_flow(const Parameters& origin, std::span<BatchTile> tiles, int iterations,
                               std::vector<FlowArray>& arrays);

}  // namespace patchscope
