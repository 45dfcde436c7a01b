#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/base/progress.h"

namespace patchscope {

/// Owns an object of a C library, and gives it to that library's `release` in the end.
template <auto release>
struct Releaser {
  void operator()(auto* object) const { release(object); }
};
template <typename T, auto release>
using Owned = std::unique_ptr<T, Releaser<release>>;
using OpenFile = Owned<std::FILE, std::fclose>;

/// Read-only bytes, which copies share.
struct Bytes {
  std::shared_ptr<const unsigned char> owner;
  std::size_t size = 0;

  const unsigned char* data() const { return owner.get(); }
  std::string_view text() const { return {reinterpret_cast<const char*>(data()), size}; }

  /// These throw truncated() if they would reach past the end.
  Bytes from(std::size_t offset) const;
  Bytes first(std::size_t count) const;
  std::uint64_t little_endian(std::size_t offset, int width) const;
  std::uint64_t big_endian(std::size_t offset, int width) const;
};

InputError truncated();

/// The system pages the file in and out, so its size costs no memory. Throws InputError.
Bytes map_file(const std::filesystem::path& file);

/// The same for a part of an open file.
Bytes map_range(int descriptor, std::size_t offset, std::size_t size);

/// Uninitialised room for an array, to be filled through `data`. Throws InputError past the limit.
Bytes allocate_bytes(double size, void** data);

/// Returns how many of the bytes asked for it wrote, or a negative number on failure.
using ReadSome = std::function<long long(void* out, std::size_t count)>;
/// Reads in pieces, so that it can be stopped. Throws InputError if the source ends early.
Bytes read_exactly(double size, const ReadSome& read, const Progress& progress = {});

/// From one encoding to another, as iconv names them. Throws InputError.
std::string recoded(std::string_view text, const char* from, const char* to = "UTF-8");

/// Deflate shrinks data by 1,032 times at most, so a file that claims more is cut short or lies.
inline constexpr double kMostDeflation = 1032;

}  // namespace patchscope
