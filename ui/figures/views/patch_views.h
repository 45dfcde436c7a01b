#pragma once

#include "core/analysis/patch/latents.h"
#include "core/analysis/patch/stability.h"
#include "ui/figures/catalogue.h"
#include "ui/figures/plot.h"

// Pictures of what a model makes of one patch.

namespace patchscope {

/// The patch, its reconstruction and the residual at one contrast, then `edited` (1, L) if given.
/// A faint reconstruction is amplified, and its label says by how much.
Mosaic reconstruction_mosaic(const Scene& scene, const Matrix& patch, const Matrix& reconstruction,
                             const Matrix& edited = {});

/// The values of one block of `code` (1, F). Those in `marked` stand out.
Plot latents_plot(const LatentBlock& block, const Matrix& code, std::span<const int> marked = {});

// These are slow.

/// A patch (1, L), as options.encoding asks.
EncodedPatch encode_in(const Scene& scene, const Matrix& patch, const Progress& progress);
/// The groups that add most to the patch, and their running sum.
FigurePtr contributions_figure(const Scene& scene, int grouping, const EncodedPatch& encoded);
/// A row for each block of latents, drawn afresh from the model while the others are held.
FigurePtr redraws_figure(const Scene& scene, const EncodedPatch& encoded);
/// Two patches, each decoded with each block of the other's latents.
FigurePtr swaps_figure(const Scene& scene, const EncodedPatch& first, const EncodedPatch& second);
FigurePtr stability_figure(const Scene& scene, const PatchPlace& place, Motion motion,
                           const Progress& progress);

/// patch, contributions-GROUPING, redraws, swaps, stability.
std::vector<View> patch_views(const Scene& scene);

}  // namespace patchscope
