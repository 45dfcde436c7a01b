#include "core/data/formats/bytes.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/data/size_limits.h"

namespace patchscope {

InputError truncated() { return InputError("The file is truncated."); }

Bytes Bytes::from(std::size_t offset) const {
  if (offset > size) throw truncated();
  return {{owner, data() + offset}, size - offset};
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

Bytes map_file(const std::filesystem::path& file) {
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(file, error);
  if (!error && size == 0) throw InputError("The file is empty.");
  void* start = MAP_FAILED;
  if (!error) {
    const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (start == MAP_FAILED) error.assign(errno, std::generic_category());
    if (descriptor >= 0) close(descriptor);
  }
  if (error) throw InputError("The file cannot be read: " + error.message() + ".");
  return {{static_cast<unsigned char*>(start), [size](void* mapped) { munmap(mapped, size); }},
          size};
}

Bytes allocate_bytes(double size, void** data) {
  check_memory(size, "The array");
  const auto count = static_cast<std::size_t>(size);
  const auto room = std::make_shared_for_overwrite<unsigned char[]>(count);
  *data = room.get();
  return {{room, room.get()}, count};
}

}  // namespace patchscope
