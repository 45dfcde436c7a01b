#pragma once

#include "core/data/image.h"

struct tiff;

namespace patchscope {

/// Decodes libtiff's current directory. Throws InputError.
Image read_tiff_page(tiff* file);

}  // namespace patchscope
