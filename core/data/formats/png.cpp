#include <fmt/format.h>
#include <png.h>

#include <cstring>

#include "core/data/formats/number_type.h"
#include "core/data/formats/readers.h"
#include "core/data/size_limits.h"

namespace patchscope {
namespace {

[[noreturn]] void throw_png_error(png_structp /*png*/, const char* message) {
  throw InputError(fmt::format("The PNG is damaged: {}.", message));
}

void ignore_png_warning(png_structp /*png*/, const char* /*message*/) {}

void feed_png(png_structp png, png_bytep out, std::size_t count) {
  auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (count > rest.size()) throw truncated();
  std::memcpy(out, rest.data(), count);
  rest.remove_prefix(count);
}

struct PngDecoder {
  ~PngDecoder() { png_destroy_read_struct(&png, &info, nullptr); }

  png_structp png =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_png_error, ignore_png_warning);
  png_infop info = png_create_info_struct(png);
};

}  // namespace

Image read_png(const Bytes& bytes) {
  const PngDecoder decoder;
  const auto& [png, info] = decoder;
  std::string_view rest = bytes.text();
  png_set_read_fn(png, &rest, feed_png);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_read_info(png, info);
  const long long height = png_get_image_height(png, info);
  const long long width = png_get_image_width(png, info);
  check_image_size(height, width);
  if (1.0 * height * png_get_rowbytes(png, info) > kMostDeflation * bytes.size) throw truncated();

  png_set_expand(png);
  png_set_strip_alpha(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  const std::size_t row_bytes = png_get_rowbytes(png, info);
  std::vector<unsigned char> samples(height * row_bytes);
  for (int pass = 0; pass < passes; ++pass) {
    for (int y = 0; y < height; ++y) png_read_row(png, &samples[y * row_bytes], nullptr);
  }
  png_read_end(png, info);

  const NumberType type{.bytes = png_get_bit_depth(png, info) / 8, .big_endian = true};
  Image image(height, width, png_get_channels(png, info), type.full_scale());
  type.read(samples.data(), 1, image.pixels.data(), 1, image.pixels.size());
  png_uint_32 exif_size = 0;
  png_bytep exif = nullptr;
  png_get_eXIf_1(png, info, &exif_size, &exif);
  return upright(std::move(image), exif_orientation({exif, exif_size}));
}

}  // namespace patchscope
