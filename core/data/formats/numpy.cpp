// The format is that of numpy.lib.format, versions 1 to 3. An .npz is a zip archive of such files.

#include <fmt/format.h>
#include <zip.h>

#include <charconv>
#include <map>

#include "core/data/formats/array.h"
#include "core/data/formats/readers.h"

namespace patchscope {
namespace {

InputError damaged_npy() { return InputError("The NumPy header is damaged."); }

/// What follows a key in the header, which is a Python dictionary.
std::string_view npy_field(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  const std::size_t start = header.find_first_not_of(": ", colon);
  if (start == std::string_view::npos) throw damaged_npy();
  return header.substr(start);
}

NumberType npy_type(std::string_view field) {
  using Kind = NumberType::Kind;
  static const std::map<char, Kind> kinds{{'b', Kind::boolean},
                                          {'u', Kind::unsigned_integer},
                                          {'i', Kind::signed_integer},
                                          {'f', Kind::floating}};
  if (field.starts_with('[')) throw InputError("It holds records, not real numbers.");
  const std::string_view code = field.substr(1, field.find_first_of("'\"", 1) - 1);
  NumberType type{.bytes = 0};
  if (code.size() >= 3 && kinds.contains(code[1])) {
    type.kind = kinds.at(code[1]);
    type.big_endian = code[0] == '>';
    std::from_chars(code.data() + 2, code.data() + code.size(), type.bytes);
  }
  if (type.readable()) return type;
  throw InputError(fmt::format("Its values, of type {:.8}, are not real numbers.", code));
}

ArrayShape npy_shape(std::string_view field) {
  const std::size_t close = field.find(')');
  if (!field.starts_with('(') || close == std::string_view::npos) throw damaged_npy();
  ArrayShape shape;
  // Python 2 wrote an L after long integers.
  for (std::size_t at = 1; (at = field.find_first_not_of(", L", at)) < close;) {
    const auto [end, error] = std::from_chars(&field[at], &field[close], shape.emplace_back());
    if (error != std::errc() || shape.back() < 0) throw damaged_npy();
    at = end - field.data();
  }
  return shape;
}

/// Needs only the header to be there.
Array parse_npy(const Bytes& bytes) {
  const std::uint64_t version = bytes.little_endian(6, 1);
  if (!bytes.text().starts_with("\x93NUMPY") || version < 1 || version > 3) throw damaged_npy();
  const int length_bytes = version == 1 ? 2 : 4;
  const std::size_t start = 8 + length_bytes;
  const std::size_t length = bytes.little_endian(8, length_bytes);
  const Bytes values = bytes.from(start + length);
  const std::string_view header = bytes.text().substr(start, length);
  const std::string_view order = npy_field(header, "fortran_order");
  if (!order.starts_with("True") && !order.starts_with("False")) throw damaged_npy();
  return {.type = npy_type(npy_field(header, "descr")),
          .shape = npy_shape(npy_field(header, "shape")),
          .column_major = order.starts_with("True"),
          .bytes = values};
}

/// The first `most` bytes of an entry. Reading it all checks its CRC.
Bytes unzip(zip_t* archive, const zip_stat_t& entry, zip_uint64_t most) {
  const zip_int64_t size = std::min(entry.size, most);
  void* data = nullptr;
  Bytes bytes = allocate_bytes(std::min(entry.size, most), &data);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen_index(archive, entry.index, 0), zip_fclose);
  char beyond = 0;
  if (!file || zip_fread(file.get(), data, size) != size || zip_fread(file.get(), &beyond, 1) < 0) {
    throw InputError(fmt::format("Its entry {} is damaged.", entry.name));
  }
  return bytes;
}

}  // namespace

std::filesystem::path npy_labels_path(const std::filesystem::path& file) {
  return std::filesystem::path(file).replace_extension(".labels.npy");
}

ImageFile open_npy(const std::filesystem::path& file, const Bytes& bytes,
                   const ReadOptions& options) {
  ImageFile images = open_array("NumPy", parse_npy(bytes), options);
  std::error_code ignored;
  if (exists(npy_labels_path(file), ignored)) {
    attach_labels(images, parse_npy(map_file(npy_labels_path(file))));
  }
  return images;
}

ImageFile open_npz(const std::filesystem::path& file, const ReadOptions& options) {
  const std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open(file.c_str(), ZIP_RDONLY, nullptr), zip_discard);
  if (!archive) throw InputError("The archive is truncated or damaged.");
  constexpr zip_uint64_t kLongestHeader = 1 << 16;
  std::vector<NamedArray> arrays;
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive.get(), 0); ++index) {
    zip_stat_t entry;
    if (zip_stat_index(archive.get(), index, 0, &entry) != 0) continue;
    const std::string name = entry.name;
    if (!name.ends_with(".npy")) continue;
    const Bytes head = unzip(archive.get(), entry, kLongestHeader);
    try {
      arrays.push_back({name.substr(0, name.size() - 4), parse_npy(head).shape, [&archive, entry] {
                          return parse_npy(unzip(archive.get(), entry, entry.size));
                        }});
    } catch (const InputError&) {
      continue;  // Text and objects may lie beside the images.
    }
  }
  return open_named_arrays("NumPy", arrays, options);
}

}  // namespace patchscope
