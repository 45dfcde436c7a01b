#pragma once

#include <optional>

#include "core/models/model.h"

// The model recovery experiment of Culpepper et al., section 4.

namespace patchscope {

/// The model that makes the data: L = M = J = 16, K = 8, σ = 0.1, exponential d, Φ = I, Laplace
/// entries in Θ, and overlapping groups of three in Ψ.
ModelPtr recovery_model(std::uint64_t seed);

struct RecoveredMatrix {
  std::string symbol;  ///< "Φ", "Ψ" or "ΘΘᵀ"
  Matrix truth;
  Matrix estimate;
  double error = 0;  ///< ‖estimate − truth‖ / ‖truth‖
};

/// The estimate's matrices, matched to the truth's for permutation, sign and scale. Empty unless
/// both models are bilinear and have the same sizes.
std::vector<RecoveredMatrix> match_recovery(const Model& truth, const Model& estimate);

}  // namespace patchscope
