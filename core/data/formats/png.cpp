#include <fmt/format.h>
#include <png.h>

#include <cmath>
#include <cstring>

#include "core/data/formats/colour.h"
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

/// From the iCCP chunk, or else from gAMA and cHRM.
std::string png_profile(png_structp png, png_infop info) {
  png_charp name = nullptr;
  png_bytep icc = nullptr;
  png_uint_32 size = 0;
  int unused = 0;
  if (png_get_iCCP(png, info, &name, &unused, &icc, &size) != 0) return {icc, icc + size};
  double gamma = 0;
  if (png_get_sRGB(png, info, &unused) != 0 || png_get_gAMA(png, info, &gamma) == 0) return {};
  Chromaticities xy{};
  const bool has_primaries =
      png_get_cHRM(png, info, &xy[0], &xy[1], &xy[2], &xy[3], &xy[4], &xy[5], &xy[6], &xy[7]) != 0;
  // Writers that mean sRGB give its nearest power, 2.2.
  const bool means_srgb = std::abs(1 / gamma - 2.2) < 0.05;
  return make_profile(means_srgb ? std::nullopt : std::optional(1 / gamma),
                      has_primaries ? std::optional(xy) : std::nullopt);
}

}  // namespace

Image read_png(const Bytes& bytes, const ReadOptions& options) {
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

  const std::string profile = options.to_srgb ? png_profile(png, info) : "";
  png_set_expand(png);
  if (!options.hide_transparent) png_set_strip_alpha(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  const std::size_t row_bytes = png_get_rowbytes(png, info);
  std::vector<unsigned char> samples(height * row_bytes);
  for (int pass = 0; pass < passes; ++pass) {
    for (int y = 0; y < height; ++y) {
      png_read_row(png, &samples[y * row_bytes], nullptr);
      options.progress.check();
    }
  }
  png_read_end(png, info);

  const NumberType type{.bytes = png_get_bit_depth(png, info) / 8, .big_endian = true};
  Image image(height, width, png_get_channels(png, info), type.full_scale());
  type.read(samples.data(), 1, image.pixels.data(), 1, image.pixels.size());
  png_uint_32 exif_size = 0;
  png_bytep exif = nullptr;
  png_get_eXIf_1(png, info, &exif_size, &exif);
  return finish_picture(upright(std::move(image), exif_orientation({exif, exif_size})), profile,
                        options);
}

}  // namespace patchscope
