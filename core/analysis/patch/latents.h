#pragma once

#include <cstdint>

#include "core/models/capabilities.h"

// Experiments on the latents of single patches. Results are whitened patches, one a row.

namespace patchscope {

struct EncodedPatch {
  Matrix patch;  ///< (1, L)
  Matrix code;   ///< (1, F)
};

EncodedPatch encode_patch(const Model& model, Matrix patch, Encoding encoding,
                          const Progress& progress = {});

/// (donors, L): the patch decoded with one block of its latents taken from each row of `donors`,
/// and the others held. Codes that the model drew redraw the block; another patch's code swaps it.
Matrix decode_with_block(const Model& model, const EncodedPatch& held, const LatentBlock& block,
                         const Matrix& donors);

Matrix residual(const Matrix& patch, const Matrix& reconstruction);
/// 1 − ‖residual‖² / ‖patch‖².
double share_explained(const Matrix& patch, const Matrix& reconstruction);

/// (N, L): painted pictures (N, D) taken as a mean image, and spread by the (L, L) covariance that
/// Model::inferred_covariance gives. `whiten` is the preprocessing's (L, D).
Matrix spread_paint(const Matrix& paint, const Matrix& whiten, const Matrix& covariance);

}  // namespace patchscope
