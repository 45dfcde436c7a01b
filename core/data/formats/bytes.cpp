#include "core/data/formats/bytes.h"

#include <iconv.h>
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "core/data/size_limits.h"

namespace patchscope {

InputError truncated() { return InputError("The file is truncated."); }

Bytes Bytes::from(std::size_t offset) const {
  if (offset > size) throw truncated();
  return {{owner, data() + offset}, size - offset};
}

Bytes Bytes::first(std::size_t count) const {
  if (count > size) throw truncated();
  return {owner, count};
}

std::uint64_t Bytes::little_endian(std::size_t offset, int width) const {
  if (offset + width > size) throw truncated();
  std::uint64_t value = 0;
  for (int i = width - 1; i >= 0; --i) value = value << 8 | data()[offset + i];
  return value;
}

std::uint64_t Bytes::big_endian(std::size_t offset, int width) const {
  if (offset + width > size) throw truncated();
  std::uint64_t value = 0;
  for (int i = 0; i < width; ++i) value = value << 8 | data()[offset + i];
  return value;
}

namespace {

InputError unreadable(const std::error_code& error = {errno, std::generic_category()}) {
  return InputError("The file cannot be read: " + error.message() + ".");
}

}  // namespace

Bytes map_range(int descriptor, std::size_t offset, std::size_t size) {
  if (size == 0) throw InputError("The file is empty.");
  const std::size_t lead = offset % sysconf(_SC_PAGESIZE);
  const std::size_t length = lead + size;
  void* start = mmap(nullptr, length, PROT_READ, MAP_PRIVATE, descriptor, offset - lead);
  if (start == MAP_FAILED) throw unreadable();
  // Under AddressSanitizer, a read past the end fails even within the last page.
  const std::size_t slack = -length % sysconf(_SC_PAGESIZE);
  ASAN_POISON_MEMORY_REGION(static_cast<char*>(start) + length, slack);
  const auto unmap = [length, slack](void* mapped) {
    ASAN_UNPOISON_MEMORY_REGION(static_cast<char*>(mapped) + length, slack);
    munmap(mapped, length);
  };
  return Bytes{{static_cast<unsigned char*>(start), unmap}, length}.from(lead);
}

Bytes map_file(const std::filesystem::path& file) {
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(file, error);
  if (error) throw unreadable(error);
  const OpenFile stream(std::fopen(file.c_str(), "rbe"));
  if (!stream) throw unreadable();
  return map_range(fileno(stream.get()), 0, size);
}

Bytes allocate_bytes(double size, void** data) {
  check_memory(size, "The array");
  const auto count = static_cast<std::size_t>(size);
  const auto room = std::make_shared_for_overwrite<unsigned char[]>(count);
  *data = room.get();
  return {{room, room.get()}, count};
}

Bytes read_exactly(double size, const ReadSome& read, const Progress& progress) {
  constexpr std::size_t kPiece = 1 << 23;
  void* data = nullptr;
  Bytes bytes = allocate_bytes(size, &data);
  for (std::size_t done = 0; done < bytes.size;) {
    const long long got =
        read(static_cast<char*>(data) + done, std::min(kPiece, bytes.size - done));
    if (got <= 0) throw InputError("The file is truncated or damaged.");
    done += got;
    if (bytes.size > kPiece) progress.report(done / size);
  }
  return bytes;
}

std::string recoded(std::string_view text, const char* from, const char* to) {
  const Owned<void, iconv_close> converter(iconv_open(to, from));
  std::string result(4 * text.size(), '\0');
  char* in = const_cast<char*>(text.data());
  char* out = result.data();
  std::size_t unread = text.size();
  std::size_t room = result.size();
  iconv(converter.get(), &in, &unread, &out, &room);
  if (unread > 0) throw InputError(std::string("Its text is not valid ") + from + ".");
  result.resize(result.size() - room);
  return result;
}

}  // namespace patchscope
