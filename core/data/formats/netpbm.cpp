// OpenCV reads this family too, but drops its maximum value, and with it the full scale.

#include <algorithm>
#include <charconv>

#include "core/data/formats/number_type.h"
#include "core/data/formats/readers.h"
#include "core/data/size_limits.h"

namespace patchscope {
namespace {

/// The words of a header or of a plain file, which blanks and comments keep apart.
struct NetpbmWords {
  std::string_view rest;

  void skip_blanks() {
    for (;;) {
      const std::size_t start = rest.find_first_not_of(" \t\r\n\v\f");
      if (start == std::string_view::npos) throw truncated();
      rest.remove_prefix(start);
      if (rest.front() != '#') return;
      rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
    }
  }

  template <typename Number>
  Number next(std::size_t most_letters = 32) {
    skip_blanks();
    Number value{};
    const char* limit = rest.data() + std::min(most_letters, rest.size());
    const auto [end, error] = std::from_chars(rest.data(), limit, value);
    if (error != std::errc()) throw InputError("The Netpbm file has text where a number belongs.");
    rest.remove_prefix(end - rest.data());
    return value;
  }

  /// The raw samples, which follow one blank. Some Windows programs write two: CR and LF.
  const unsigned char* raster(std::size_t size) const {
    const std::size_t blanks = rest.starts_with("\r\n") && rest.size() == size + 2 ? 2 : 1;
    if (rest.size() < size + blanks) throw truncated();
    return reinterpret_cast<const unsigned char*>(rest.data()) + blanks;
  }
};

Image read_bitmap(NetpbmWords words, PatchShape shape, bool plain) {
  const std::size_t row_bytes = plain ? shape.width : (shape.width + 7) / 8;
  const unsigned char* raster = words.raster(row_bytes * shape.height);
  Image image(shape.height, shape.width, 1, 255);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const int ink = plain ? words.next<int>(1) : raster[y * row_bytes + x / 8] >> (7 - x % 8) & 1;
      image.at(y, x) = ink == 0 ? 255 : 0;
    }
  }
  return image;
}

Image read_float_map(NetpbmWords words, PatchShape shape) {
  const NumberType type{NumberType::Kind::floating, 4, words.next<double>() > 0};
  const unsigned char* raster = words.raster(sizeof(float) * shape.size());
  Image image(shape.height, shape.width, shape.channels, 0);
  type.read(raster, 1, image.pixels.data(), 1, image.pixels.size());
  constexpr int kBottomRowFirst = 4;
  return upright(std::move(image), kBottomRowFirst);
}

Image read_pixmap(NetpbmWords words, PatchShape shape, bool plain) {
  const int white = words.next<int>();
  if (white < 1 || white > 65535) throw InputError("The Netpbm file's maximum is out of range.");
  const NumberType type{.bytes = white > 255 && !plain ? 2 : 1, .big_endian = true};
  const unsigned char* raster = words.raster(std::size_t{1} * type.bytes * shape.size());
  Image image(shape.height, shape.width, shape.channels, white);
  if (plain) {
    for (float& value : image.pixels) value = words.next<unsigned>();
  } else {
    type.read(raster, 1, image.pixels.data(), 1, image.pixels.size());
  }
  if (std::ranges::max(image.pixels) > white) {
    throw InputError("The Netpbm file holds values above its own maximum.");
  }
  return image;
}

}  // namespace

Image read_netpbm(const Bytes& bytes, const ReadOptions& /*options*/) {
  const char kind = bytes.big_endian(1, 1);
  NetpbmWords words{bytes.text().substr(2)};
  const auto width = words.next<long long>();
  const auto height = words.next<long long>();
  check_image_size(height, width);
  const PatchShape shape{static_cast<int>(height), static_cast<int>(width),
                         kind == '3' || kind == '6' || kind == 'F' ? 3 : 1};
  if (kind == '1' || kind == '4') return read_bitmap(words, shape, kind == '1');
  if (kind == 'f' || kind == 'F') return read_float_map(words, shape);
  return read_pixmap(words, shape, kind <= '3');
}

}  // namespace patchscope
