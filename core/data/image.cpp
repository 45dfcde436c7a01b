#include "core/data/image.h"

#include <algorithm>
#include <cmath>

#include "core/data/size_limits.h"

namespace patchscope {

Image::Image(long long height, long long width, int channels, double full_scale)
    : height(height), width(width), channels(channels), full_scale(full_scale) {
  check_image_size(height, width);
  pixels.resize(offset(height, 0));
}

void Image::copy_patch(int y, int x, const PatchShape& patch, std::span<float> out) const {
  const int run = patch.width * channels;
  for (int r = 0; r < patch.height; ++r) {
    std::copy_n(&pixels[offset(y + r, x)], run, &out[static_cast<std::size_t>(r) * run]);
  }
}

Image with_channels(Image image, int channels) {
  if (image.channels == channels) return image;
  Image result(image.height, image.width, channels, image.full_scale);
  result.padding = image.padding;
  for (std::size_t i = 0; i < result.pixels.size(); ++i) {
    if (channels == 3) {
      result.pixels[i] = image.pixels[i / 3];
    } else {
      // In this form, grey that was stored as colour keeps its exact value.
      const float* rgb = &image.pixels[3 * i];
      result.pixels[i] = rgb[1] + 0.299F * (rgb[0] - rgb[1]) + 0.114F * (rgb[2] - rgb[1]);
    }
  }
  return result;
}

Image downscaled(Image image, int factor) {
  factor = std::min({factor, image.height, image.width});
  if (factor <= 1) return image;
  Image result(image.height / factor, image.width / factor, image.channels, image.full_scale);
  result.padding = (image.padding + factor - 1) / factor;
  for (int y = 0; y < result.height * factor; ++y) {
    for (int x = 0; x < result.width * factor; ++x) {
      for (int c = 0; c < image.channels; ++c) {
        result.at(y / factor, x / factor, c) += image.at(y, x, c);
      }
    }
  }
  for (float& value : result.pixels) value /= factor * factor;
  return result;
}

Image resampled(const Image& image, int height, int width) {
  Image result(height, width, image.channels, image.full_scale);
  const auto span = [](long long i, int from, int to) {
    const int first = i * from / to;
    return std::pair(first, std::max<int>((i + 1) * from / to, first + 1));
  };
  for (int y = 0; y < height; ++y) {
    const auto [top, bottom] = span(y, image.height, height);
    for (int x = 0; x < width; ++x) {
      const auto [left, right] = span(x, image.width, width);
      const float count = (bottom - top) * (right - left);
      for (int row = top; row < bottom; ++row) {
        for (std::size_t i = image.offset(row, left); i < image.offset(row, right); ++i) {
          result.at(y, x, i % image.channels) += image.pixels[i] / count;
        }
      }
    }
  }
  return result;
}

Image upright(Image image, int orientation) {
  if (orientation < 2 || orientation > 8) return image;
  const bool turned = orientation >= 5;
  const bool mirror_x = orientation % 4 >= 2;
  const bool mirror_y = orientation % 4 == 3 || orientation % 4 == 0;
  Image result(turned ? image.width : image.height, turned ? image.height : image.width,
               image.channels, image.full_scale);
  for (int y = 0; y < result.height; ++y) {
    for (int x = 0; x < result.width; ++x) {
      int from_y = mirror_y ? result.height - 1 - y : y;
      int from_x = mirror_x ? result.width - 1 - x : x;
      if (turned) std::swap(from_y, from_x);
      std::copy_n(&image.at(from_y, from_x), image.channels, &result.at(y, x));
    }
  }
  return result;
}

Image in_shares(Image image, double white) {
  const float scale = white;
  // Division, unlike a reciprocal, gives an 8-bit image and its 16-bit copy the same shares.
  for (float& value : image.pixels) value /= scale;
  image.full_scale = 1;
  return image;
}

}  // namespace patchscope
