#include "core/data/formats/number_type.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace patchscope {
namespace {

template <typename Number, bool kSwap>
void read_run(const unsigned char* source, std::size_t source_step, float* out,
              std::size_t out_step, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    std::array<unsigned char, sizeof(Number)> bytes;
    std::memcpy(bytes.data(), source + i * source_step * sizeof(Number), sizeof(Number));
    if constexpr (kSwap) std::ranges::reverse(bytes);
    out[i * out_step] = static_cast<float>(std::bit_cast<Number>(bytes));
  }
}

using RunReader = decltype(&read_run<float, false>);

/// For the first of `Numbers` that has the type's size, or null.
template <typename Number, typename... Numbers>
RunReader reader_among(const NumberType& type) {
  if (type.bytes == sizeof(Number)) {
    const bool swap = type.big_endian != (std::endian::native == std::endian::big);
    return swap ? read_run<Number, true> : read_run<Number, false>;
  }
  if constexpr (sizeof...(Numbers) > 0) return reader_among<Numbers...>(type);
  return nullptr;
}

RunReader reader_for(const NumberType& type) {
  switch (type.kind) {
    case NumberType::Kind::floating:
      return reader_among<Eigen::half, float, double, long double>(type);
    case NumberType::Kind::signed_integer:
      return reader_among<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(type);
    default:
      return reader_among<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(type);
  }
}

}  // namespace

NumberType NumberType::native(Kind kind, int bytes) {
  return {kind, bytes, std::endian::native == std::endian::big};
}

bool NumberType::readable() const { return reader_for(*this) != nullptr; }

std::string NumberType::name() const {
  if (kind == Kind::boolean) return "bool";
  const std::string bits = std::to_string(8 * bytes);
  if (kind == Kind::floating) return "float" + bits;
  return (kind == Kind::signed_integer ? "int" : "uint") + bits;
}

double NumberType::full_scale() const {
  if (kind == Kind::boolean) return 1;
  return kind == Kind::unsigned_integer && bytes <= 2 ? (1 << 8 * bytes) - 1 : 0;
}

void NumberType::read(const unsigned char* source, std::size_t source_step, float* out,
                      std::size_t out_step, std::size_t count) const {
  const RunReader reader = reader_for(*this);
  reader(source, source_step, out, out_step, count);
}

}  // namespace patchscope
