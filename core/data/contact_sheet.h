#pragma once

#include "core/data/dataset.h"

namespace patchscope {

/// One picture for a terminal user: thumbnails, and below them a row of the same patches for each
/// of preprocessing_stages().
Image contact_sheet(const Dataset& data, const Settings& settings, const Progress& progress = {});

}  // namespace patchscope
