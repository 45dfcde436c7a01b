// jpeglib.h needs FILE and size_t to be declared first.
#include <cstdio>

#include <fmt/format.h>
#include <jpeglib.h>

#include <jerror.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "core/data/formats/colour.h"
#include "core/data/formats/readers.h"
#include "core/data/size_limits.h"

namespace patchscope {
namespace {

[[noreturn]] void throw_jpeg_error(j_common_ptr jpeg) {
  if (jpeg->err->msg_code == JWRN_JPEG_EOF) throw truncated();
  std::array<char, JMSG_LENGTH_MAX> message{};
  jpeg->err->format_message(jpeg, message.data());
  throw InputError(fmt::format("The JPEG cannot be read: {}.", message.data()));
}

/// Where data are missing or corrupt, libjpeg only warns, and paints the rest grey.
void heed_jpeg_warning(j_common_ptr jpeg, int level) {
  constexpr std::array kHarmless = {JWRN_JFIF_MAJOR, JWRN_ADOBE_XFORM, JWRN_NOT_SEQUENTIAL,
                                    JWRN_BOGUS_ICC};
  const int code = jpeg->err->msg_code;
  const bool spare_bytes_allowed = *static_cast<const bool*>(jpeg->client_data);
  if (level >= 0 || (code == JWRN_EXTRANEOUS_DATA && spare_bytes_allowed)) return;
  if (std::ranges::count(kHarmless, code) == 0) throw_jpeg_error(jpeg);
}

struct JpegDecoder : jpeg_decompress_struct {
  JpegDecoder() : jpeg_decompress_struct() {
    err = jpeg_std_error(&errors);
    errors.error_exit = throw_jpeg_error;
    errors.emit_message = heed_jpeg_warning;
    client_data = &spare_bytes_allowed;
    jpeg_create_decompress(this);
  }
  ~JpegDecoder() { jpeg_destroy_decompress(this); }

  int orientation() const {
    for (const auto* marker = marker_list; marker != nullptr; marker = marker->next) {
      if (marker->data_length > 4 && std::memcmp(marker->data, "Exif", 4) == 0) {
        return exif_orientation({marker->data, marker->data_length});
      }
    }
    return 1;
  }

  std::string profile() {
    JOCTET* icc = nullptr;
    unsigned size = 0;
    jpeg_read_icc_profile(this, &icc, &size);
    const Owned<JOCTET, std::free> owner(icc);
    return {icc, icc + size};
  }

  jpeg_error_mgr errors{};
  /// Between headers they do no harm. After pixels they mean that the decoder lost its place.
  bool spare_bytes_allowed = true;
};

/// Adobe's programs store the paper that shows, and others the ink that covers it.
void append_cmyk_row(const std::vector<JSAMPLE>& row, bool adobe, std::vector<float>& rgb) {
  const auto paper = [&](std::size_t i) { return adobe ? row[i] : 255 - row[i]; };
  for (std::size_t i = 0; i < row.size(); i += 4) {
    for (int c = 0; c < 3; ++c) rgb.push_back(std::round(paper(i + c) * paper(i + 3) / 255.0F));
  }
}

}  // namespace

Image read_jpeg(const Bytes& bytes, const ReadOptions& options) {
  JpegDecoder jpeg;
  jpeg_mem_src(&jpeg, bytes.data(), bytes.size);
  jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xFFFF);
  jpeg_save_markers(&jpeg, JPEG_APP0 + 2, 0xFFFF);
  jpeg_read_header(&jpeg, TRUE);
  jpeg.spare_bytes_allowed = options.as_version_1;
  check_image_size(jpeg.image_height, jpeg.image_width);
  if (jpeg.out_color_space == JCS_UNKNOWN) throw InputError("The JPEG's colour space is unknown.");
  const int orientation = jpeg.orientation();
  const std::string profile = jpeg.profile();
  jpeg_start_decompress(&jpeg);

  // The image grows as rows arrive, so a header that lies about the size costs no memory.
  Image image(1, jpeg.output_width, std::min(jpeg.output_components, 3), 255);
  image.height = jpeg.output_height;
  image.pixels.clear();
  image.pixels.reserve(image.offset(image.height, 0));
  std::vector<JSAMPLE> row(jpeg.output_width * jpeg.output_components);
  while (jpeg.output_scanline < jpeg.output_height) {
    options.progress.check();
    JSAMPROW start = row.data();
    jpeg_read_scanlines(&jpeg, &start, 1);
    if (jpeg.out_color_space == JCS_CMYK) {
      append_cmyk_row(row, jpeg.saw_Adobe_marker != 0, image.pixels);
    } else {
      image.pixels.insert(image.pixels.end(), row.begin(), row.end());
    }
  }
  jpeg_finish_decompress(&jpeg);
  return finish_picture(upright(std::move(image), orientation), profile, options);
}

}  // namespace patchscope
