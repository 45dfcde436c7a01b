#pragma once

#include <filesystem>
#include <string>

#include "core/data/image.h"

namespace patchscope {

/// Atomically, in the format that the extension names. `image` is in shares of full scale, and is
/// written in the units of `full_scale`: .npy as unclipped float32, PNG, TIFF and Netpbm with 16
/// bits if that is above 255, and otherwise with 8. Throws InputError.
void write_image(const std::filesystem::path& file, const Image& image, double full_scale = 255);

/// Throws the InputError that write_image() would, so that long work can fail before it starts.
void require_image_writable(const std::filesystem::path& file);

/// The bytes that write_image() would write, for any format but .npy.
std::string encode_image(const std::filesystem::path& file, const Image& image, double full_scale);

}  // namespace patchscope
