#include <fmt/format.h>

#include "core/data/formats/number_type.h"
#include "core/data/formats/readers.h"

namespace patchscope {

Image read_van_hateren(const Bytes& bytes, const ReadOptions& /*options*/) {
  constexpr int kHeight = 1024;
  constexpr int kWidth = 1536;
  constexpr NumberType kType{.bytes = 2, .big_endian = true};
  constexpr std::size_t kSize = kHeight * kWidth * kType.bytes;
  if (bytes.size != kSize) {
    throw InputError(fmt::format("The file {} {} bytes, where a van Hateren image has {}.",
                                 bytes.size < kSize ? "is truncated to" : "has", bytes.size,
                                 kSize));
  }
  Image image(kHeight, kWidth, 1, kType.full_scale());
  image.padding = 2;
  kType.read(bytes.data(), 1, image.pixels.data(), 1, image.pixels.size());
  return image;
}

}  // namespace patchscope
