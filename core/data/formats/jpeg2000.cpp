#include <openjpeg.h>

#include <algorithm>
#include <cmath>

#include "core/data/formats/colour.h"
#include "core/data/formats/readers.h"
#include "core/data/size_limits.h"

namespace patchscope {
namespace {

struct Jpeg2000Input {
  std::string_view bytes;
  std::size_t at = 0;
};

/// `input` must outlive it.
Owned<opj_stream_t, opj_stream_destroy> stream_from(Jpeg2000Input& input) {
  Owned<opj_stream_t, opj_stream_destroy> stream(opj_stream_default_create(OPJ_TRUE));
  opj_stream_set_user_data(stream.get(), &input, nullptr);
  opj_stream_set_user_data_length(stream.get(), input.bytes.size());
  opj_stream_set_read_function(stream.get(), [](void* out, OPJ_SIZE_T count, void* data) {
    auto& [bytes, at] = *static_cast<Jpeg2000Input*>(data);
    if (at >= bytes.size()) return static_cast<OPJ_SIZE_T>(-1);
    count = bytes.copy(static_cast<char*>(out), count, at);
    at += count;
    return count;
  });
  opj_stream_set_skip_function(stream.get(), [](OPJ_OFF_T count, void* data) {
    static_cast<Jpeg2000Input*>(data)->at += count;
    return count;
  });
  opj_stream_set_seek_function(stream.get(), [](OPJ_OFF_T place, void* data) {
    static_cast<Jpeg2000Input*>(data)->at = place;
    return OPJ_TRUE;
  });
  return stream;
}

Image from_components(const opj_image_t& decoded) {
  const std::span planes(decoded.comps, decoded.numcomps);
  const opj_image_comp_t& first = planes.front();
  const auto like_first = [&](const opj_image_comp_t& plane) {
    return plane.data != nullptr && plane.w == first.w && plane.h == first.h &&
           (plane.prec == first.prec || plane.alpha != 0);
  };
  if (planes.size() > 4 || decoded.color_space > OPJ_CLRSPC_GRAY ||
      !std::ranges::all_of(planes, like_first)) {
    throw InputError("Only grey and RGB JPEG 2000 are supported. Convert this one to PNG or TIFF.");
  }
  const double white = first.sgnd != 0 || first.prec > 16 ? 0 : std::ldexp(1, first.prec) - 1;
  const bool widened = white > 0 && white < 255;
  const float gain = widened ? 255 / white : 1;
  Image image(first.h, first.w, planes.size(), widened ? 255 : white);
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    const std::size_t pixel = i / planes.size();
    image.pixels[i] = gain * planes[i % planes.size()].data[pixel];
  }
  return image;
}

}  // namespace

Image read_jpeg2000(const Bytes& bytes, const ReadOptions& options) {
  Jpeg2000Input input{bytes.text()};
  const auto stream = stream_from(input);
  const Owned<opj_codec_t, opj_destroy_codec> codec(
      opj_create_decompress(bytes.data()[0] == 0xFF ? OPJ_CODEC_J2K : OPJ_CODEC_JP2));
  opj_dparameters_t parameters;
  opj_set_default_decoder_parameters(&parameters);
  opj_setup_decoder(codec.get(), &parameters);
  opj_decoder_set_strict_mode(codec.get(), OPJ_TRUE);

  opj_image_t* decoded = nullptr;
  const bool has_header = opj_read_header(stream.get(), codec.get(), &decoded) != 0;
  const Owned<opj_image_t, opj_image_destroy> owner(decoded);
  if (has_header) {
    check_image_size(decoded->y1 - decoded->y0, decoded->x1 - decoded->x0);
    check_memory(4.0 * decoded->numcomps * decoded->comps->w * decoded->comps->h, "The image");
  }
  if (!has_header || opj_decode(codec.get(), stream.get(), decoded) == 0 ||
      opj_end_decompress(codec.get(), stream.get()) == 0) {
    throw InputError("The JPEG 2000 file is truncated or damaged.");
  }
  const std::string_view profile(reinterpret_cast<const char*>(decoded->icc_profile_buf),
                                 decoded->icc_profile_len);
  return finish_picture(from_components(*decoded), profile, options);
}

}  // namespace patchscope
