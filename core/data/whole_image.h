#pragma once

#include <filesystem>

#include "core/base/settings.h"
#include "core/data/image.h"

namespace patchscope {

/// One image at its own size and with its own channels.
struct WholeImage {
  Image image;              ///< In shares of full scale.
  double full_scale = 255;  ///< In its file's own units.
};

/// Image `index` of a file. `settings` say how an array is laid out and scaled; with no
/// `data.layout`, two axes are one image. Throws InputError, which names the file.
WholeImage load_whole_image(const std::filesystem::path& file, int index = 0,
                            const Settings& settings = {});

}  // namespace patchscope
