#pragma once

#include "ui/figures/catalogue.h"
#include "ui/figures/group_columns.h"
#include "ui/figures/mosaic.h"

// The pictures of a model itself. They come as plain values, so that a page can adjust them before
// make_figure(). All but the sampling in model_views() are quick enough for every frame.

namespace patchscope {

/// `usual`, or fewer for a model of whole images, whose samples are large and slow.
int samples_to_show(const Model& model, int usual);

/// On its sheet, if the bank is topographic.
Mosaic bank_mosaic(const Scene& scene, int bank);

/// options.groups, or else options.count groups (by default 32) evenly spaced through all.
GroupColumns group_columns(const Scene& scene, int grouping);

/// How patches and samples are scaled, and a few words that say so.
Contrast patch_contrast(const Scene& scene);
QString contrast_note(Contrast contrast);

/// Whitened samples or patches, (N, L). A shared contrast is that of the held-out patches.
Mosaic patch_mosaic(const Scene& scene, const Matrix& whitened, const QString& noun);
/// The first `count` held-out patches, which can be picked.
Mosaic data_mosaic(const Scene& scene, int count);
/// Draws options.count samples, or 100, which may be slow.
Mosaic sample_mosaic(const Scene& scene, const Progress& progress);
/// Whitened samples beside as many held-out patches.
FigurePtr samples_beside_data(const Scene& scene, const Matrix& samples);

/// filters-BANK, groups-GROUPING, samples, data, samples-and-data.
std::vector<View> model_views(const Scene& scene);

}  // namespace patchscope
