#include <fmt/format.h>
#include <libheif/heif.h>

#include "core/data/formats/colour.h"
#include "core/data/formats/number_type.h"
#include "core/data/formats/readers.h"
#include "core/data/size_limits.h"

namespace patchscope {
namespace {

void check_heif(const heif_error& error) {
  if (error.code == heif_error_Ok) return;
  throw InputError(fmt::format("The HEIC or AVIF file cannot be read: {}.", error.message));
}

/// From the ICC profile, or else from the coded primaries and transfer curve.
std::string heif_profile(const heif_image_handle* handle) {
  std::string icc(heif_image_handle_get_raw_color_profile_size(handle), '\0');
  if (!icc.empty()) check_heif(heif_image_handle_get_raw_color_profile(handle, icc.data()));
  heif_color_profile_nclx* coded = nullptr;
  if (!icc.empty() ||
      heif_image_handle_get_nclx_color_profile(handle, &coded).code != heif_error_Ok) {
    return icc;
  }
  const Owned<heif_color_profile_nclx, heif_nclx_color_profile_free> owner(coded);
  const heif_transfer_characteristics curve = coded->transfer_characteristics;
  if (curve == heif_transfer_characteristic_ITU_R_BT_2100_0_PQ ||
      curve == heif_transfer_characteristic_ITU_R_BT_2100_0_HLG) {
    throw InputError(
        "It is coded for HDR, which data.srgb_to_linear cannot undo. Convert it to EXR.");
  }
  const Chromaticities xy{coded->color_primary_white_x, coded->color_primary_white_y,
                          coded->color_primary_red_x,   coded->color_primary_red_y,
                          coded->color_primary_green_x, coded->color_primary_green_y,
                          coded->color_primary_blue_x,  coded->color_primary_blue_y};
  return make_profile(
      curve == heif_transfer_characteristic_linear ? std::optional(1.0) : std::nullopt,
      xy[0] > 0 ? std::optional(xy) : std::nullopt);
}

}  // namespace

Image read_heif(const Bytes& bytes, const ReadOptions& options) {
  const Owned<heif_context, heif_context_free> file(heif_context_alloc());
  check_heif(
      heif_context_read_from_memory_without_copy(file.get(), bytes.data(), bytes.size, nullptr));
  heif_image_handle* handle = nullptr;
  check_heif(heif_context_get_primary_image_handle(file.get(), &handle));
  const Owned<heif_image_handle, heif_image_handle_release> handle_owner(handle);
  check_image_size(heif_image_handle_get_height(handle), heif_image_handle_get_width(handle));

  const bool alpha = heif_image_handle_has_alpha_channel(handle) != 0;
  const int bits = std::max(8, heif_image_handle_get_luma_bits_per_pixel(handle));
  const heif_chroma shallow = alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB;
  const heif_chroma deep =
      alpha ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE;
  heif_image* decoded = nullptr;
  check_heif(
      heif_decode_image(handle, &decoded, heif_colorspace_RGB, bits > 8 ? deep : shallow, nullptr));
  const Owned<heif_image, heif_image_release> owner(decoded);

  Image image(heif_image_get_height(decoded, heif_channel_interleaved),
              heif_image_get_width(decoded, heif_channel_interleaved), alpha ? 4 : 3,
              (1 << bits) - 1);
  int stride = 0;
  const std::uint8_t* row =
      heif_image_get_plane_readonly(decoded, heif_channel_interleaved, &stride);
  const NumberType type{.bytes = bits > 8 ? 2 : 1};
  for (int y = 0; y < image.height; ++y, row += stride) {
    type.read(row, 1, &image.at(y, 0), 1, image.offset(1, 0));
  }
  return finish_picture(std::move(image), options.to_srgb ? heif_profile(handle) : "", options);
}

}  // namespace patchscope
