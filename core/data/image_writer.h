#pragma once

#include <filesystem>
#include <string>

#include "core/data/whole_image.h"

namespace patchscope {

/// Atomically, in the format that the extension names. `image` is in shares of full scale, and is
/// written in the units of `full_scale`: .npy as unclipped float32, PNG, TIFF and Netpbm with 16
/// bits if that is above 255, and otherwise with 8. Throws InputError.
void write_image(const std::filesystem::path& file, const Image& image, double full_scale = 255);

/// The same in the units and number type of `source`, as far as the format allows. So a TIFF holds
/// unclipped floats if the source did.
void write_image_like(const std::filesystem::path& file, const Image& image,
                      const WholeImage& source);

/// Whether the file would keep values of `source` that lie outside 0 to full scale.
bool keeps_any_range(const std::filesystem::path& file, const WholeImage& source);

/// Throws the InputError that write_image() would, so that long work can fail before it starts.
void require_image_writable(const std::filesystem::path& file);

/// The bytes that write_image() would write, for any format but .npy.
std::string encode_image(const std::filesystem::path& file, const Image& image, double full_scale);

}  // namespace patchscope
