#pragma once

#include "core/base/settings.h"
#include "core/data/image.h"

namespace patchscope {

/// The `data.colour` and `data.downscale` with which a field best learns this picture. Its filters
/// are small, so the picture is shrunk until its elements are a few pixels wide, if it has room.
Settings texture_settings(const Image& picture);

}  // namespace patchscope
