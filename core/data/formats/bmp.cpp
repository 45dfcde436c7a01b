#include <cstdlib>
#include <opencv2/imgcodecs.hpp>

#include "core/data/formats/colour.h"
#include "core/data/formats/readers.h"
#include "core/data/size_limits.h"

namespace patchscope {
namespace {

/// OpenCV allocates before it finds that a file is short, and then says so only on the terminal.
void check_bmp_header(const Bytes& bytes) {
  const bool old_header = bytes.little_endian(14, 4) == 12;
  const int field = old_header ? 2 : 4;
  const long long width = static_cast<std::int32_t>(bytes.little_endian(18, field));
  const long long height =
      std::llabs(static_cast<std::int32_t>(bytes.little_endian(18 + field, field)));
  check_image_size(height, width);

  const std::uint64_t bits = bytes.little_endian(20 + 2 * field, 2);
  const std::uint64_t compression = old_header ? 0 : bytes.little_endian(30, 4);
  const bool run_lengths = compression == 1 || compression == 2;
  const std::uint64_t size =
      run_lengths ? bytes.little_endian(34, 4) : (width * bits + 31) / 32 * 4 * height;
  if (bytes.little_endian(10, 4) + size > bytes.size) throw truncated();

  // OpenCV takes every 32-bit pixel for blue, green, red and alpha, whatever the masks say.
  const bool masked = compression == 3 && bits == 32;
  if (masked && (bytes.little_endian(54, 4) != 0xFF0000 || bytes.little_endian(58, 4) != 0xFF00)) {
    throw InputError("A 32-bit BMP with its own colour masks is not supported.");
  }
}

/// Empty unless the header gives a mask for alpha. Without one, the fourth byte means nothing.
std::vector<float> bmp_alpha(const Bytes& bytes, const Image& image) {
  constexpr int kShortestHeaderWithAlpha = 56;
  if (bytes.little_endian(14, 4) < kShortestHeaderWithAlpha || bytes.little_endian(28, 2) != 32 ||
      bytes.little_endian(30, 4) != 3 || bytes.little_endian(66, 4) != 0xFF000000) {
    return {};
  }
  const bool top_row_first = static_cast<std::int32_t>(bytes.little_endian(22, 4)) < 0;
  const unsigned char* raster = bytes.data() + bytes.little_endian(10, 4);
  std::vector<float> alpha;
  for (int y = 0; y < image.height; ++y) {
    const std::size_t row = top_row_first ? y : image.height - 1 - y;
    for (int x = 0; x < image.width; ++x) alpha.push_back(raster[4 * (row * image.width + x) + 3]);
  }
  return alpha;
}

}  // namespace

Image read_bmp(const Bytes& bytes, const ReadOptions& options) {
  check_bmp_header(bytes);
  cv::Mat bgr;
  try {
    bgr = cv::imdecode(cv::_InputArray(bytes.data(), bytes.size), cv::IMREAD_COLOR);
  } catch (const cv::Exception& error) {
    throw InputError("The BMP cannot be read: " + error.err + ".");
  }
  if (bgr.empty()) throw InputError("The BMP is damaged, or of a kind that is not supported.");
  Image image(bgr.rows, bgr.cols, 3, 255);
  bool grey = true;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const auto& pixel = bgr.at<cv::Vec3b>(y, x);
      for (int c = 0; c < 3; ++c) image.at(y, x, c) = pixel[2 - c];
      grey = grey && pixel[0] == pixel[1] && pixel[1] == pixel[2];
    }
  }
  if (const std::vector<float> alpha = bmp_alpha(bytes, image); !alpha.empty()) {
    return finish_picture(with_alpha(image, alpha), {}, options);
  }
  // The format has no grey images, only palettes of greys.
  const bool palette = bytes.little_endian(14, 4) > 12 && bytes.little_endian(28, 2) <= 8;
  return with_channels(std::move(image), grey && palette ? 1 : 3);
}

}  // namespace patchscope
