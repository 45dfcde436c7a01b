#pragma once

#include <cstddef>
#include <string>

namespace patchscope {

/// How a file stores one real number.
struct NumberType {
  enum class Kind { boolean, unsigned_integer, signed_integer, floating };

  Kind kind = Kind::unsigned_integer;
  int bytes = 1;
  bool big_endian = false;

  /// In this computer's byte order.
  static NumberType native(Kind kind, int bytes);

  bool readable() const;
  /// As NumPy says it: "uint16".
  std::string name() const;
  /// As in Image.
  double full_scale() const;

  /// Reads `count` numbers that lie `source_step` numbers apart, and need no alignment.
  void read(const unsigned char* source, std::size_t source_step, float* out, std::size_t out_step,
            std::size_t count) const;
};

}  // namespace patchscope
