#pragma once

#include <filesystem>

#include "core/base/settings.h"
#include "core/data/image.h"

namespace patchscope {

/// One image at its own size and with its own channels.
struct WholeImage {
  Image image;              ///< In shares of full scale.
  double full_scale = 255;  ///< In its file's own units.
  double typed = 255;       ///< What the file's number type implies, as in Image::full_scale.
};

/// Image `index` of a file. `settings` say how an array is laid out and scaled. Floats have the
/// scale of `run`'s data, or without it the likely one. Throws InputError, which names the file.
WholeImage load_whole_image(const std::filesystem::path& file, int index = 0,
                            const Settings& settings = {}, const Preprocess* run = nullptr);

}  // namespace patchscope
