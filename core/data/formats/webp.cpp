#include <webp/decode.h>
#include <webp/demux.h>

#include <algorithm>

#include "core/data/formats/readers.h"
#include "core/data/size_limits.h"

namespace patchscope {
namespace {

int webp_orientation(const Bytes& bytes) {
  const WebPData data{bytes.data(), bytes.size};
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> chunks(WebPDemux(&data),
                                                                        WebPDemuxDelete);
  WebPChunkIterator exif;
  if (!chunks || WebPDemuxGetChunk(chunks.get(), "EXIF", 1, &exif) == 0) return 1;
  const int orientation = exif_orientation({exif.chunk.bytes, exif.chunk.size});
  WebPDemuxReleaseChunkIterator(&exif);
  return orientation;
}

}  // namespace

Image read_webp(const Bytes& bytes) {
  if (bytes.little_endian(4, 4) + 8 > bytes.size) throw truncated();
  WebPBitstreamFeatures features;
  if (WebPGetFeatures(bytes.data(), bytes.size, &features) != VP8_STATUS_OK) {
    throw InputError("The WebP's header is damaged.");
  }
  if (features.has_animation != 0) throw InputError("Animated WebP is not supported.");
  check_image_size(features.height, features.width);
  const std::unique_ptr<std::uint8_t, decltype(&WebPFree)> rgb(
      WebPDecodeRGB(bytes.data(), bytes.size, &features.width, &features.height), WebPFree);
  if (!rgb) throw InputError("The WebP is damaged.");
  Image image(features.height, features.width, 3, 255);
  std::copy_n(rgb.get(), image.pixels.size(), image.pixels.begin());
  return upright(std::move(image), webp_orientation(bytes));
}

}  // namespace patchscope
