#pragma once

#include <string_view>

namespace patchscope {

inline constexpr double kMostImagePixels = 1 << 28;
/// For one array of a file, and for the patches cut from all the files.
inline constexpr double kMostArrayBytes = 16.0 * (1 << 30);
/// The D of a patch, such as 64 × 64 grey pixels.
inline constexpr int kMostPatchValues = 4096;

/// Throws InputError if the image is empty or past the limit.
void check_image_size(long long height, long long width);

/// Throws InputError if `what` is past the limit on arrays, or could not fit in this computer.
void check_memory(double bytes, std::string_view what);

}  // namespace patchscope
