#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/data/image_file.h"

// Alpha and colour profiles, which the picture formats share.

namespace patchscope {

/// Takes a decoded image of 1 to 4 channels, the last of 2 or 4 being alpha, and its ICC profile if
/// it has one. Drops the alpha, and applies both as far as `options` ask. Throws InputError.
Image finish_picture(Image image, std::string_view profile, const ReadOptions& options);

/// For formats that keep alpha apart: `image` with one more channel.
Image with_alpha(const Image& image, std::span<const float> alpha);

/// CIE x and y of white, red, green and blue.
using Chromaticities = std::array<double, 8>;
/// The ICC profile in which light is a pixel to the power `exponent`. What is not given is sRGB's.
std::string make_profile(std::optional<double> exponent, const std::optional<Chromaticities>& xy);

}  // namespace patchscope
