#include "core/data/npy_writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <numeric>

#include "core/base/atomic_file.h"
#include "core/base/error.h"

namespace patchscope {
namespace {

std::string header_of_items(std::string_view code, std::size_t values,
                            const std::vector<int>& item) {
  const auto item_size = std::accumulate(item.begin(), item.end(), 1LL, std::multiplies());
  return npy_header(
      fmt::format("{}{}", std::endian::native == std::endian::little ? '<' : '>', code),
      fmt::format("{}, {}", values / std::max(item_size, 1LL), fmt::join(item, ", ")));
}

template <typename Number>
std::string_view as_text(std::span<const Number> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace

std::string npy_header(std::string_view type, std::string_view shape) {
  using namespace std::string_literals;
  const std::string fields =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, shape);
  return "\x93NUMPY\x01\x00\x76\x00"s + fmt::format("{:<117}\n", fields);
}

void write_npy(const std::filesystem::path& file, std::span<const float> values,
               const std::vector<int>& item_shape) {
  write_npy_in_chunks(file, [&](const AppendValues& append) {
    append(values);
    return item_shape;
  });
}

void write_npy(const std::filesystem::path& file, std::span<const std::int32_t> values) {
  write_file(file, header_of_items("i4", values.size(), {}).append(as_text(values)));
}

bool is_own_integer_npy(const std::filesystem::path& file) {
  std::string header = header_of_items("i4", 0, {});
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(file, error);
  if (error || !std::ifstream(file, std::ios::binary).read(header.data(), std::ssize(header))) {
    return false;
  }
  return header == header_of_items("i4", (size - header.size()) / sizeof(std::int32_t), {});
}

void write_npy_in_chunks(const std::filesystem::path& file,
                         const std::function<std::vector<int>(const AppendValues&)>& produce) {
  write_atomically(file, [&](const std::filesystem::path& temporary) {
    std::ofstream out(temporary, std::ios::binary);
    const auto require_written = [&](const std::ostream& stream) {
      if (stream) return;
      throw InputError(fmt::format("Cannot write {}: {}.", file.string(), std::strerror(errno)));
    };
    const auto write = [&](std::string_view bytes) { require_written(out << bytes); };
    write(header_of_items("f4", 0, {}));
    std::size_t written = 0;
    const std::vector<int> item_shape = produce([&](std::span<const float> values) {
      write(as_text(values));
      written += values.size();
    });
    out.seekp(0);
    write(header_of_items("f4", written, item_shape));
    require_written(out.flush());
  });
}

}  // namespace patchscope
