#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>

#include "core/base/error.h"

namespace patchscope {

/// Read-only bytes, which copies share.
struct Bytes {
  std::shared_ptr<const unsigned char> owner;
  std::size_t size = 0;

  const unsigned char* data() const { return owner.get(); }
  std::string_view text() const { return {reinterpret_cast<const char*>(data()), size}; }

  /// These throw truncated() if they would reach past the end.
  Bytes from(std::size_t offset) const;
  std::uint64_t little_endian(std::size_t offset, int width) const;
  std::uint64_t big_endian(std::size_t offset, int width) const;
};

InputError truncated();

/// The system pages the file in and out, so its size costs no memory. Throws InputError.
Bytes map_file(const std::filesystem::path& file);

/// Uninitialised room for an array, to be filled through `data`. Throws InputError past the limit.
Bytes allocate_bytes(double size, void** data);

/// Deflate shrinks data by 1,032 times at most, so a file that claims more is cut short or lies.
inline constexpr double kMostDeflation = 1032;

}  // namespace patchscope
