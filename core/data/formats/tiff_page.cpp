#include "core/data/formats/tiff_page.h"

#include <fmt/format.h>
#include <tiffio.h>

#include <algorithm>
#include <cmath>

#include "core/data/formats/colour.h"
#include "core/data/formats/number_type.h"
#include "core/data/size_limits.h"

namespace patchscope {
namespace {

template <typename Number>
Number tiff_field(TIFF* file, std::uint32_t tag, Number missing = 0) {
  TIFFGetFieldDefaulted(file, tag, &missing);
  return missing;
}

/// How a page stores its samples. A strip is a tile as wide as the page.
struct TiffLayout {
  explicit TiffLayout(TIFF* file);

  /// Sample `first` and each `step`-th after it, from one row of a tile.
  void read(const unsigned char* row, int first, int step, float* out, int count) const;
  double white() const { return packed ? std::ldexp(1, bits) - 1 : type.full_scale(); }

  long long height;
  long long width;
  int bits;
  int samples;
  int photometric;
  bool planar;
  int colours = 1;     ///< How many of the samples are not alpha or other extras.
  bool alpha = false;  ///< The sample after the colours.
  NumberType type;
  bool packed = false;  ///< The samples do not fill a number type, as 4 and 12 bits do not.
};

TiffLayout::TiffLayout(TIFF* file)
    : height(tiff_field<std::uint32_t>(file, TIFFTAG_IMAGELENGTH)),
      width(tiff_field<std::uint32_t>(file, TIFFTAG_IMAGEWIDTH)),
      bits(tiff_field<std::uint16_t>(file, TIFFTAG_BITSPERSAMPLE)),
      samples(tiff_field<std::uint16_t>(file, TIFFTAG_SAMPLESPERPIXEL)),
      photometric(tiff_field<std::uint16_t>(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)),
      planar(tiff_field<std::uint16_t>(file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE) {
  check_image_size(height, width);
  if (photometric == PHOTOMETRIC_YCBCR && !planar &&
      tiff_field<std::uint16_t>(file, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
    TIFFSetField(file, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    photometric = PHOTOMETRIC_RGB;
  }
  if (photometric == PHOTOMETRIC_RGB) colours = 3;
  if (photometric == PHOTOMETRIC_SEPARATED) colours = 4;
  if ((colours == 1 && photometric > PHOTOMETRIC_PALETTE) || samples < colours ||
      samples > std::max(colours + 1, colours == 1 ? 0 : 8)) {
    throw InputError(fmt::format(
        "A TIFF with {} samples a pixel in colour space {} is not supported; grey, RGB, palette, "
        "CMYK and JPEG-compressed YCbCr are.",
        samples, photometric));
  }

  std::uint16_t extras = 0;
  std::uint16_t* kinds = nullptr;
  TIFFGetFieldDefaulted(file, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
  alpha = samples > colours && extras > 0 && kinds[0] != EXTRASAMPLE_UNSPECIFIED;

  const int format = tiff_field<std::uint16_t>(file, TIFFTAG_SAMPLEFORMAT);
  type = NumberType::native(NumberType::Kind::unsigned_integer, bits / 8);
  if (format == SAMPLEFORMAT_INT) type.kind = NumberType::Kind::signed_integer;
  if (format == SAMPLEFORMAT_IEEEFP) type.kind = NumberType::Kind::floating;
  packed = bits % 8 != 0;
  const bool whole = format == SAMPLEFORMAT_UINT && bits > 0 && bits <= 16;
  const bool needs_white = packed || colours == 4 || photometric == PHOTOMETRIC_PALETTE;
  if (!whole && (needs_white || format > SAMPLEFORMAT_VOID || bits > 64 || !type.readable())) {
    throw InputError(
        fmt::format("A TIFF with {}-bit samples of format {} is not supported.", bits, format));
  }
  if (tiff_field<std::uint32_t>(file, TIFFTAG_IMAGEDEPTH) > 1) {
    throw InputError("A TIFF that holds a volume in one page is not supported.");
  }
}

void TiffLayout::read(const unsigned char* row, int first, int step, float* out, int count) const {
  if (!packed) return type.read(row + first * type.bytes, step, out, 1, count);
  for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
    const std::size_t start = (first + i * step) * bits;
    int value = 0;
    for (std::size_t bit = start; bit < start + bits; ++bit) {
      value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
    }
    out[i] = value;
  }
}

/// One grey image for each colour sample, and one for alpha.
std::vector<Image> read_planes(TIFF* file, const TiffLayout& page, const Progress& progress) {
  const bool tiled = TIFFIsTiled(file) != 0;
  const long long tile_width =
      tiled ? tiff_field<std::uint32_t>(file, TIFFTAG_TILEWIDTH) : page.width;
  const long long tile_height =
      tiff_field<std::uint32_t>(file, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
  check_image_size(tiled ? tile_height : std::min(tile_height, page.height), tile_width);
  const tmsize_t row_bytes = tiled ? TIFFTileRowSize(file) : TIFFScanlineSize(file);
  void* room = nullptr;
  const Bytes tile = allocate_bytes(tiled ? TIFFTileSize(file) : TIFFStripSize(file), &room);

  std::vector<Image> planes(page.colours + (page.alpha ? 1 : 0));
  for (long long top = 0; top < page.height; top += tile_height) {
    for (long long left = 0; left < page.width; left += tile_width) {
      const int rows = std::min(tile_height, page.height - top);
      progress.check();
      for (int c = 0; c < std::ssize(planes); ++c) {
        if (c == 0 || page.planar) {
          const tmsize_t got =
              tiled ? TIFFReadTile(file, room, left, top, 0, c)
                    : TIFFReadEncodedStrip(file, TIFFComputeStrip(file, top, c), room, -1);
          if (row_bytes <= 0 || got < rows * row_bytes) {
            throw InputError("The TIFF is truncated or damaged.");
          }
        }
        // Only now, so that a header with nothing behind it costs no memory.
        if (planes[c].pixels.empty()) planes[c] = Image(page.height, page.width, 1, page.white());
        for (int r = 0; r < rows; ++r) {
          page.read(tile.data() + r * row_bytes, page.planar ? 0 : c,
                    page.planar ? 1 : page.samples, &planes[c].at(top + r, left),
                    std::min(tile_width, page.width - left));
        }
      }
    }
  }
  return planes;
}

Image through_palette(TIFF* file, const Image& indices, const TiffLayout& page,
                      const ReadOptions& options) {
  std::array<std::uint16_t*, 3> palette{};
  if (TIFFGetField(file, TIFFTAG_COLORMAP, &palette[0], &palette[1], &palette[2]) == 0) {
    throw InputError("The TIFF's palette is missing.");
  }
  // The standard asks for 16 bits, but some programs store 8.
  const bool eight_bits =
      !options.as_version_1 && std::ranges::all_of(palette, [&](const std::uint16_t* map) {
        return *std::max_element(map, map + (1 << page.bits)) < 256;
      });
  Image image(indices.height, indices.width, 3, 255);
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    image.pixels[i] =
        palette[i % 3][static_cast<int>(indices.pixels[i / 3])] >> (eight_bits ? 0 : 8);
  }
  return image;
}

Image from_planes(const std::vector<Image>& planes, const TiffLayout& page) {
  const double white = page.white();
  const double widening = page.bits < 8 ? 255 / white : 1;
  Image image(page.height, page.width, std::min(page.colours, 3), page.bits < 8 ? 255 : white);
  for (std::size_t i = 0; i < planes[0].pixels.size(); ++i) {
    for (int c = 0; c < image.channels; ++c) {
      double value = planes[c].pixels[i];
      if (page.colours == 4)
        value = std::round((white - value) * (1 - planes[3].pixels[i] / white));
      // Floats have no white to count down from, and stay as they are stored.
      if (page.photometric == PHOTOMETRIC_MINISWHITE && white > 0) value = white - value;
      image.pixels[i * image.channels + c] = value * widening;
    }
  }
  return image;
}

Image assemble(TIFF* file, const TiffLayout& page, const std::vector<Image>& planes,
               const ReadOptions& options) {
  Image image = page.photometric == PHOTOMETRIC_PALETTE
                    ? through_palette(file, planes[0], page, options)
                    : from_planes(planes, page);
  if (page.alpha) image = with_alpha(image, planes.back().pixels);
  std::uint32_t size = 0;
  const char* icc = nullptr;
  TIFFGetField(file, TIFFTAG_ICCPROFILE, &size, &icc);
  return finish_picture(
      upright(std::move(image), tiff_field<std::uint16_t>(file, TIFFTAG_ORIENTATION)), {icc, size},
      options);
}

}  // namespace

Image read_tiff_page(tiff* file, const ReadOptions& options) {
  const TiffLayout page(file);
  return assemble(file, page, read_planes(file, page, options.progress), options);
}

Image read_tiff_frame(tiff* file, const Bytes& frame, const ReadOptions& options) {
  TiffLayout page(file);
  page.type.big_endian = TIFFIsBigEndian(file) != 0;
  const std::size_t row_bytes = TIFFScanlineSize(file);
  std::vector<Image> planes;
  for (int c = 0; c < page.colours + (page.alpha ? 1 : 0); ++c) {
    Image& plane = planes.emplace_back(page.height, page.width, 1, page.white());
    for (int y = 0; y < page.height; ++y) {
      const Bytes row =
          frame.from(((page.planar ? c * page.height : 0) + y) * row_bytes).first(row_bytes);
      page.read(row.data(), page.planar ? 0 : c, page.planar ? 1 : page.samples, &plane.at(y, 0),
                page.width);
    }
  }
  return assemble(file, page, planes, options);
}

}  // namespace patchscope
