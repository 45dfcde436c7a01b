#pragma once

#include "core/data/image_file.h"

struct tiff;

namespace patchscope {

/// Decodes libtiff's current directory. Throws InputError.
Image read_tiff_page(tiff* file, const ReadOptions& options);

/// For a stack whose frames all follow the first one's pixels, with no directories of their own.
/// `frame` holds one of them, uncompressed.
Image read_tiff_frame(tiff* file, const Bytes& frame, const ReadOptions& options);

}  // namespace patchscope
