#pragma once

#include <QImage>

#include "core/data/image.h"
#include "ui/figures/catalogue.h"

namespace patchscope {

/// The eigenvalues, with those that whitening keeps set apart from the others.
FigurePtr eigenvalue_figure(const Preprocess& preprocess);
/// Of raw patches, (N, D).
FigurePtr pixel_histogram(const Matrix& raw);
/// A row of the same raw patches for each step of the preprocessing.
FigurePtr stages_figure(const Preprocess& preprocess, const Matrix& raw);

/// For pixels from 0 to 1.
QImage to_qimage(const Image& image);

/// eigenvalues.
std::vector<View> data_views(const Scene& scene);

}  // namespace patchscope
