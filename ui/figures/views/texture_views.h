#pragma once

#include "core/models/image_model.h"
#include "ui/figures/catalogue.h"

namespace patchscope {

/// The sample that stands for a model of whole images.
inline constexpr Canvas kShownCanvas{256, 256};

/// A whitened sample in the data's own tones, beside held-out crops at the same magnification.
FigurePtr texture_figure(const Run& run, const Image& sample);

/// As a picture, in the tones that suit the run's data.
QImage texture_picture(const Run& run, const Image& whitened);

/// texture.
std::vector<View> texture_views(const Scene& scene);

}  // namespace patchscope
