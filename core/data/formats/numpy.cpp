// The format is that of numpy.lib.format, versions 1 to 3. An .npz is a zip archive of such files.

#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "core/data/formats/named_arrays.h"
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

/// Such as "<f4".
std::string_view npy_type_code(std::string_view header) {
  const std::string_view field = npy_field(header, "descr");
  if (field.starts_with('[')) throw InputError("It holds records, not real numbers.");
  const std::string_view code = field.substr(1, field.find_first_of("'\"", 1) - 1);
  if (!code.starts_with("|O")) return code;
  throw InputError(
      "It holds Python objects, which NumPy stores as a pickle. A pickle is never opened, because "
      "it "
      "can run code. Save arrays of numbers or of strings instead.");
}

NumberType npy_type(std::string_view code) {
  using Kind = NumberType::Kind;
  static const std::map<char, Kind> kinds{{'b', Kind::boolean},
                                          {'u', Kind::unsigned_integer},
                                          {'i', Kind::signed_integer},
                                          {'f', Kind::floating}};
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

struct NpyHeader {
  /// Needs only the header to be there.
  explicit NpyHeader(const Bytes& bytes) {
    const std::uint64_t version = bytes.little_endian(6, 1);
    if (!bytes.text().starts_with("\x93NUMPY") || version < 1 || version > 3) throw damaged_npy();
    const int length_bytes = version == 1 ? 2 : 4;
    const std::size_t start = 8 + length_bytes;
    const std::string_view header =
        bytes.from(start).first(bytes.little_endian(8, length_bytes)).text();
    const std::string_view order = npy_field(header, "fortran_order");
    if (!order.starts_with("True") && !order.starts_with("False")) throw damaged_npy();
    code = npy_type_code(header);
    array = {.shape = npy_shape(npy_field(header, "shape")),
             .column_major = order.starts_with("True"),
             .bytes = bytes.from(start + header.size())};
    if (!text()) array.type = npy_type(code);
  }

  bool text() const { return code.size() > 2 && (code[1] == 'U' || code[1] == 'S'); }

  std::string code;
  Array array;
};

Array parse_npy(const Bytes& bytes) {
  NpyHeader header(bytes);
  Array& array = header.array;
  if (!header.text()) return array;
  const std::string& code = header.code;
  std::size_t width = 0;
  std::from_chars(code.data() + 2, code.data() + code.size(), width);
  if (code[1] == 'U') width *= 4;
  const double count = value_count(array.shape);
  if (width == 0 || count * width > array.bytes.size) throw truncated();
  for (std::size_t i = 0; i < count; ++i) {
    std::string text(array.bytes.text().substr(i * width, width));
    if (code[1] == 'U') text = recoded(text, code[0] == '>' ? "UTF-32BE" : "UTF-32LE");
    array.texts.push_back(text.substr(0, text.find('\0')));
  }
  return array;
}

/// The first `most` bytes of an entry. Reading it all checks its CRC.
Bytes unzip(zip_t* archive, const zip_stat_t& entry, zip_uint64_t most, const Progress& progress) {
  const Owned<zip_file_t, zip_fclose> file(zip_fopen_index(archive, entry.index, 0));
  const auto read = [&](void* out, std::size_t count) {
    return file ? zip_fread(file.get(), out, count) : -1;
  };
  Bytes bytes = read_exactly(std::min(entry.size, most), read, progress);
  if (char beyond = 0; read(&beyond, 1) < 0)
    throw InputError(fmt::format("Its entry {} is damaged.", entry.name));
  return bytes;
}

}  // namespace

std::filesystem::path npy_labels_path(const std::filesystem::path& file) {
  return std::filesystem::path(file).replace_extension(".labels.npy");
}

std::vector<std::filesystem::path> npy_labels_paths(const std::filesystem::path& file) {
  std::vector<std::filesystem::path> paths{npy_labels_path(file)};
  const std::string stem = file.stem();
  for (const auto& [from, to] : std::initializer_list<std::pair<std::string_view, const char*>>{
           {"x", "y"}, {"X", "y"}, {"X", "Y"}, {"images", "labels"}, {"data", "labels"}}) {
    const std::size_t at = stem.find(from);
    if (at == std::string::npos) continue;
    const std::filesystem::path labels =
        file.parent_path() / (std::string(stem).replace(at, from.size(), to) + ".npy");
    if (named_like_labels(labels) || stem == from) paths.push_back(labels);
  }
  return paths;
}

ImageFile open_npy(const InputFile& file, const ReadOptions& options) {
  const Array array = parse_npy(file.bytes());
  if (const InputFile own = file.neighbour(npy_labels_path(file.path())); own.exists()) {
    return open_labelled_array("NumPy", array, parse_npy(own.bytes()), options);
  }
  // The other names only suggest labels, so the images are read with them or without.
  std::vector<std::string> labels;
  std::string remark;
  for (const std::filesystem::path& path : npy_labels_paths(file.path())) {
    if (options.as_version_1 || !labels.empty() || !file.neighbour(path).exists()) continue;
    try {
      labels = labels_in(parse_npy(file.neighbour(path).bytes()));
    } catch (const InputError& error) {
      remark = fmt::format("{} cannot give its labels. {}", path.filename().string(), error.what());
    }
  }
  ImageFile images = open_array("NumPy", array, options, labels);
  images.remark = remark;
  return images;
}

NamedArrays list_npz(const InputFile& file, const ReadOptions& options) {
  zip_t* opened = zip_open(file.on_disk()->c_str(), ZIP_RDONLY, nullptr);
  if (opened == nullptr) throw InputError("The archive is truncated or damaged.");
  const std::shared_ptr<zip_t> archive(opened, zip_discard);
  constexpr zip_uint64_t kLongestHeader = 1 << 16;
  NamedArrays result{"NumPy"};
  for (zip_int64_t index = 0; index < zip_get_num_entries(opened, 0); ++index) {
    options.progress.check();
    zip_stat_t entry;
    if (zip_stat_index(opened, index, 0, &entry) != 0) continue;
    const std::string name = entry.name;
    if (!name.ends_with(".npy")) continue;
    const Bytes head = unzip(opened, entry, kLongestHeader, {});
    try {
      const NpyHeader header(head);
      if (header.text() && options.as_version_1) continue;
      const auto read = [archive, entry](const Progress& progress) {
        return parse_npy(unzip(archive.get(), entry, entry.size, progress));
      };
      result.arrays.push_back(
          {name.substr(0, name.size() - 4), header.array.shape, read, header.text()});
    } catch (const InputError& error) {
      // Records and objects may lie beside the images.
      result.remark = fmt::format("{} is left out. {}", name, error.what());
    }
  }
  return result;
}

}  // namespace patchscope
