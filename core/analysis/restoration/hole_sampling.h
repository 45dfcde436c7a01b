#pragma once

#include "core/analysis/restoration/restoration.h"
#include "core/models/image_model.h"

namespace patchscope {

/// fill_in() for a model of whole images: draws the NaNs of `holed` given its other pixels. Only
/// the surroundings of each hole take part, so the time goes with the holes' size.
Image sample_holes(const Image& holed, const ImageModel& model, const Preprocess& preprocess,
                   const Restoring& options, const Progress& progress);

}  // namespace patchscope
