#include "core/data/image_writer.h"

#include <fmt/format.h>

#include <map>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/data/image_file.h"
#include "core/data/npy_writer.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// By extension: whether the format can hold 16 bits.
const std::map<std::string, bool>& writable_formats() {
  static const std::map<std::string, bool> formats{
      {".png", true}, {".tif", true},  {".tiff", true},  {".pgm", true}, {".ppm", true},
      {".npy", true}, {".jpg", false}, {".jpeg", false}, {".bmp", false}};
  return formats;
}

/// `depth` is OpenCV's, and `white` the value that full scale is written as.
std::string encoded(const std::filesystem::path& file, const Image& image, int depth,
                    double white) {
  const std::string extension = extension_of(file);
  Image copy = with_channels(image, extension == ".pgm"   ? 1
                                    : extension == ".ppm" ? 3
                                                          : image.channels);
  cv::Mat pixels;
  cv::Mat(copy.height, copy.width, CV_32FC(copy.channels), copy.pixels.data())
      .convertTo(pixels, depth, white);
  if (copy.channels == 3) cv::cvtColor(pixels, pixels, cv::COLOR_RGB2BGR);
  std::vector<unsigned char> bytes;
  // By default OpenCV's TIFFs lose precision in colour floats, and need a codec that tifffile
  // lacks.
  const auto options = extension.starts_with(".tif")
                           ? std::vector<int>{cv::IMWRITE_TIFF_COMPRESSION, 1}
                           : std::vector<int>();
  if (!cv::imencode(extension, pixels, bytes, options)) {
    throw InputError(fmt::format("The image is too large for {}.", file.string()));
  }
  return {bytes.begin(), bytes.end()};
}

}  // namespace

void require_image_writable(const std::filesystem::path& file) {
  if (!writable_formats().contains(extension_of(file))) {
    throw InputError(
        fmt::format("{} should end in .png, .tif, .pgm, .ppm, .bmp, .jpg or .npy.", file.string()));
  }
  require_writable(file);
}

std::string encode_image(const std::filesystem::path& file, const Image& image, double full_scale) {
  const bool deep = full_scale > 255 && writable_formats().at(extension_of(file));
  return encoded(file, image, deep ? CV_16U : CV_8U, deep ? 65535 : 255);
}

bool keeps_any_range(const std::filesystem::path& file, const WholeImage& source) {
  return extension_of(file) == ".npy" ||
         (source.typed == 0 && extension_of(file).starts_with(".tif"));
}

void write_image_like(const std::filesystem::path& file, const Image& image,
                      const WholeImage& source) {
  require_image_writable(file);
  const std::string extension = extension_of(file);
  const bool same_type =
      source.typed == 255 || (source.typed == 65535 && writable_formats().at(extension));
  if (extension == ".npy" || (!same_type && !keeps_any_range(file, source)))
    return write_image(file, image, source.full_scale);
  const int depth = source.typed == 0 ? CV_32F : source.typed == 255 ? CV_8U : CV_16U;
  write_file(file, encoded(file, image, depth, source.full_scale));
}

void write_image(const std::filesystem::path& file, const Image& image, double full_scale) {
  require_image_writable(file);
  if (extension_of(file) != ".npy") return write_file(file, encode_image(file, image, full_scale));
  std::vector<float> pixels = image.pixels;
  scale(pixels, full_scale);
  write_npy(file, pixels,
            image.channels == 3 ? std::vector{image.width, 3} : std::vector{image.width});
}

}  // namespace patchscope
