#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/data/preprocess.h"

namespace patchscope {

/// Decoded pixels in row-major order, channels last.
struct Image {
  Image() = default;
  /// Black. Throws InputError past the limit on image size, before it allocates.
  Image(long long height, long long width, int channels, double full_scale = 1);

  int height = 0;
  int width = 0;
  int channels = 1;  ///< 1, or 3 for RGB.
  /// The value of white: 255, 65535, or 0 where the number type implies none, as for floats.
  double full_scale = 1;
  int padding = 0;               ///< Columns at either side that are no part of the picture.
  std::int64_t transparent = 0;  ///< How many values are NaN because their alpha is 0.
  std::vector<float> pixels;

  PatchShape shape() const { return {height, width, channels}; }
  std::size_t offset(int y, int x) const {
    return (static_cast<std::size_t>(y) * width + x) * channels;
  }
  float& at(int y, int x, int channel = 0) { return pixels[offset(y, x) + channel]; }
  float at(int y, int x, int channel = 0) const { return pixels[offset(y, x) + channel]; }

  /// Copies out the patch whose top left pixel is (y, x). It has this image's channels.
  void copy_patch(int y, int x, const PatchShape& patch, std::span<float> out) const;

  bool operator==(const Image&) const = default;
};

/// Grey from colour by the Rec. 601 weights, or colour from grey.
Image with_channels(Image image, int channels);
/// The mean of each `factor` × `factor` block.
Image downscaled(Image image, int factor);
/// To any size: each new pixel is the mean of the old ones that it covers.
Image resampled(const Image& image, int height, int width);
/// Turns the pixels upright, given an EXIF or TIFF orientation from 1 to 8.
Image upright(Image image, int orientation);

/// With pixels as shares of `white`.
Image in_shares(Image image, double white);

}  // namespace patchscope
