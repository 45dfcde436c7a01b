#include <webp/decode.h>
#include <webp/demux.h>

#include <algorithm>

#include "core/data/formats/colour.h"
#include "core/data/formats/readers.h"
#include "core/data/size_limits.h"

namespace patchscope {
namespace {

/// Empty if there is none.
std::span<const unsigned char> webp_chunk(const Bytes& bytes, const char* name) {
  const WebPData data{bytes.data(), bytes.size};
  const Owned<WebPDemuxer, WebPDemuxDelete> chunks(WebPDemux(&data));
  WebPChunkIterator found;
  if (!chunks || WebPDemuxGetChunk(chunks.get(), name, 1, &found) == 0) return {};
  const std::span chunk(found.chunk.bytes, found.chunk.size);
  WebPDemuxReleaseChunkIterator(&found);
  return chunk;
}

}  // namespace

Image read_webp(const Bytes& bytes, const ReadOptions& options) {
  if (bytes.little_endian(4, 4) + 8 > bytes.size) throw truncated();
  WebPBitstreamFeatures features;
  if (WebPGetFeatures(bytes.data(), bytes.size, &features) != VP8_STATUS_OK) {
    throw InputError("The WebP's header is damaged.");
  }
  if (features.has_animation != 0) throw InputError("Animated WebP is not supported.");
  check_image_size(features.height, features.width);
  const bool alpha = features.has_alpha != 0;
  const Owned<std::uint8_t, WebPFree> samples((alpha ? WebPDecodeRGBA : WebPDecodeRGB)(
      bytes.data(), bytes.size, &features.width, &features.height));
  if (!samples) throw InputError("The WebP is damaged.");
  Image image(features.height, features.width, alpha ? 4 : 3, 255);
  std::copy_n(samples.get(), image.pixels.size(), image.pixels.begin());
  const auto icc = webp_chunk(bytes, "ICCP");
  return finish_picture(upright(std::move(image), exif_orientation(webp_chunk(bytes, "EXIF"))),
                        std::string(icc.begin(), icc.end()), options);
}

}  // namespace patchscope
