// MAT files of versions 4 and 5 (which MATLAB 5 to 7 write), after MathWorks's "MAT-File Format".
// matio is not used here because it pads a short array with zeros, and cannot be interrupted.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/data/formats/named_arrays.h"
#include "core/data/formats/readers.h"

namespace patchscope {
namespace {

enum MatElement {
  kMatMatrix = 14,
  kMatCompressed = 15,
  kMatUtf8 = 16,
  kMatUtf16 = 17,
  kMatUtf32 = 18
};
enum MatClass {
  kMatCell = 1,
  kMatStructure = 2,
  kMatCharacters = 4,
  kMatFirstNumeric = 6,
  kMatLastNumeric = 15
};

InputError damaged_matlab() {
  return InputError("The file is truncated or damaged, or is not a MATLAB file.");
}

/// By the code of a data element, which for an array's class is in kMatStorageOfClass.
NumberType mat_number_type(int code, bool big_endian) {
  using enum NumberType::Kind;
  static const std::map<int, std::pair<NumberType::Kind, int>> types{
      {1, {signed_integer, 1}},   {2, {unsigned_integer, 1}}, {3, {signed_integer, 2}},
      {4, {unsigned_integer, 2}}, {5, {signed_integer, 4}},   {6, {unsigned_integer, 4}},
      {7, {floating, 4}},         {9, {floating, 8}},         {12, {signed_integer, 8}},
      {13, {unsigned_integer, 8}}};
  const auto found = types.find(code);
  if (found == types.end()) throw damaged_matlab();
  return {found->second.first, found->second.second, big_endian};
}
constexpr std::array kMatStorageOfClass = {9, 7, 1, 2, 3, 4, 5, 6, 12, 13};

/// The first `size` bytes of a zlib stream. If they are all of it, its checksum is compared.
Bytes inflated(const Bytes& packed, double size, const Progress& progress) {
  z_stream stream{.next_in = const_cast<Bytef*>(packed.data()),
                  .avail_in = static_cast<uInt>(packed.size)};
  if (size > kMostDeflation * packed.size || inflateInit(&stream) != Z_OK) throw damaged_matlab();
  const Owned<z_stream, inflateEnd> owner(&stream);
  const auto read = [&](void* out, std::size_t count) -> long long {
    stream.next_out = static_cast<Bytef*>(out);
    stream.avail_out = count;
    return inflate(&stream, Z_NO_FLUSH) < Z_OK ? -1 : count - stream.avail_out;
  };
  return read_exactly(size, read, progress);
}

/// Walks a row of data elements, each of which gives its type and its length.
struct MatCursor {
  struct Element {
    int type = 0;
    Bytes body;
  };

  std::uint64_t word(const Bytes& bytes, std::size_t offset) const {
    return big_endian ? bytes.big_endian(offset, 4) : bytes.little_endian(offset, 4);
  }

  Element next() {
    const std::uint64_t tag = word(rest, 0);
    // Up to four bytes share the tag's eight.
    const bool small = tag >> 16 != 0;
    const std::size_t start = small ? 4 : 8;
    const std::size_t size = small ? tag >> 16 : word(rest, 4);
    Element element{static_cast<int>(tag & 0xFFFF), rest.from(start).first(size)};
    const std::size_t end = start + size;
    rest = rest.from(element.type == kMatCompressed ? end : std::min((end + 7) / 8 * 8, rest.size));
    return element;
  }

  Bytes rest;
  bool big_endian = false;
};

/// A matrix element, read up to its contents.
struct MatVariable {
  explicit MatVariable(MatCursor cursor) : contents(std::move(cursor)) {
    const std::uint64_t flags = contents.word(contents.next().body, 0);
    kind = flags & 0xFF;
    logical = (flags & 0x200) != 0;
    // Objects and function handles have other headers.
    if (kind > kMatLastNumeric || (flags & 0x800) != 0) {
      kind = 0;
      return;
    }
    const Bytes sizes = contents.next().body;
    for (std::size_t at = 0; at < sizes.size; at += 4) shape.push_back(contents.word(sizes, at));
    name = contents.next().body.text();
  }

  bool numeric() const { return kind >= kMatFirstNumeric; }

  Array numbers() {
    const MatCursor::Element stored = contents.next();
    Array array{.type = mat_number_type(stored.type, contents.big_endian),
                .shape = shape,
                .column_major = true,
                .items_last = true,
                .bytes = stored.body,
                .declared_type =
                    logical ? NumberType{NumberType::Kind::boolean}
                            : mat_number_type(kMatStorageOfClass[kind - kMatFirstNumeric], false)};
    if (value_count(shape) * array.type.bytes == array.bytes.size) return array;
    throw InputError(
        fmt::format("It is truncated or damaged: an array of shape ({}) holds {} numbers.",
                    fmt::join(shape, ", "), array.bytes.size / array.type.bytes));
  }

  Array text() {
    const MatCursor::Element stored = contents.next();
    const int width = stored.type == kMatUtf8    ? 1
                      : stored.type == kMatUtf16 ? 2
                      : stored.type == kMatUtf32 ? 4
                                                 : mat_number_type(stored.type, false).bytes;
    const std::string encoding = width == 1 ? "UTF-8"
                                            : fmt::format("UTF-{}{}E", width == 2 ? 16 : 32,
                                                          contents.big_endian ? 'B' : 'L');
    return {.texts = matlab_rows(recoded(stored.body.text(), encoding.c_str(), "UTF-32LE"),
                                 shape.empty() ? 1 : shape[0])};
  }

  MatCursor contents;
  int kind = 0;  ///< Its class, or 0 if it is complex or an object.
  bool logical = false;
  ArrayShape shape;
  std::string name;
};

/// Lists a variable's arrays under the names that MATLAB would use: "faces{3}", "set(2).image".
void list_variable(MatVariable variable, const std::string& name, int depth,
                   std::vector<NamedArray>& arrays) {
  constexpr int kDeepest = 8;
  const double count = value_count(variable.shape);
  if (count == 0 || depth > kDeepest) return;
  if (variable.numeric() || variable.kind == kMatCharacters) {
    const auto read = [variable](const Progress&) {
      return variable.numeric() ? MatVariable(variable).numbers() : MatVariable(variable).text();
    };
    arrays.push_back({name, variable.shape, read, !variable.numeric()});
    return;
  }
  MatCursor& contents = variable.contents;
  const auto list_next = [&](const std::string& inner) {
    const Bytes body = contents.next().body;
    if (body.size > 0)
      list_variable(MatVariable({body, contents.big_endian}), inner, depth + 1, arrays);
  };
  if (variable.kind == kMatCell) {
    for (std::int64_t i = 1; i <= count; ++i) list_next(fmt::format("{}{{{}}}", name, i));
  } else if (variable.kind == kMatStructure) {
    const std::size_t length = contents.word(contents.next().body, 0);
    const std::string_view fields = contents.next().body.text();
    for (std::int64_t i = 1; i <= count && length > 0 && !fields.empty(); ++i) {
      const std::string owner = count > 1 ? fmt::format("{}({})", name, i) : name;
      for (std::size_t at = 0; at < fields.size(); at += length) {
        const std::string_view field = fields.substr(at, length);
        list_next(fmt::format("{}.{}", owner, field.substr(0, field.find('\0'))));
      }
    }
  }
}

std::vector<NamedArray> list_version_5(const Bytes& bytes, const ReadOptions& options) {
  constexpr std::size_t kHeader = 128;
  constexpr double kLongestVariableHeader = 512;
  MatCursor file{bytes.from(kHeader), bytes.data()[kHeader - 2] == 'M'};
  std::vector<NamedArray> arrays;
  while (file.rest.size > 0) {
    const MatCursor::Element element = file.next();
    if (element.type != kMatMatrix && element.type != kMatCompressed) throw damaged_matlab();
    const bool packed = element.type == kMatCompressed;
    const double size = packed ? file.word(inflated(element.body, 8, {}), 4) : element.body.size;
    if (size == 0) continue;
    const auto variable = [=](double most, const Progress& progress) {
      const Bytes body = packed ? inflated(element.body, 8 + std::min(size, most), progress).from(8)
                                : element.body;
      return MatVariable({body, file.big_endian});
    };
    const MatVariable head = variable(kLongestVariableHeader, {});
    if (head.name.empty()) continue;
    if (head.numeric()) {
      // Only the arrays that are used are inflated.
      arrays.push_back(
          {head.name, head.shape, [=](const Progress& p) { return variable(size, p).numbers(); }});
    } else if (!options.as_version_1 && head.kind <= kMatCharacters) {
      list_variable(variable(size, {options.progress.stop}), head.name, 0, arrays);
    }
  }
  return arrays;
}

/// Each variable has five numbers: its type, rows, columns, whether it is complex, and the length
/// of its name. The type's decimal digits give the byte order, 0, the storage, and 0 if it is
/// dense.
std::vector<NamedArray> list_version_4(const Bytes& bytes) {
  constexpr std::array kStorage = {9, 7, 5, 3, 4, 2};
  MatCursor file{bytes, bytes.little_endian(0, 4) >= 1000};
  std::vector<NamedArray> arrays;
  while (file.rest.size > 0) {
    const auto field = [&](int i) -> std::int64_t { return file.word(file.rest, 4 * i); };
    const std::size_t storage = field(0) % 1000 / 10;
    if (field(0) >= 2000 || storage >= kStorage.size()) throw damaged_matlab();
    const std::string_view name = file.rest.from(20).first(field(4)).text();
    Array array{.type = mat_number_type(kStorage[storage], file.big_endian),
                .shape = {field(1), field(2)},
                .column_major = true,
                .items_last = true,
                .bytes = file.rest.from(20 + name.size()),
                .declared_type = NumberType{NumberType::Kind::floating, 8}};
    const double size = value_count(array.shape) * array.type.bytes * (field(3) != 0 ? 2 : 1);
    if (size > array.bytes.size) throw truncated();
    if (field(0) % 10 == 0 && field(3) == 0) {
      arrays.push_back({std::string(name.substr(0, name.find('\0'))), array.shape,
                        [array](const Progress&) { return array; }});
    }
    file.rest = array.bytes.from(size);
  }
  return arrays;
}

}  // namespace

std::vector<std::string> matlab_rows(std::string_view utf32, std::int64_t rows) {
  std::vector<std::string> texts(
      std::clamp<std::int64_t>(utf32.size() / 4, 1, std::max<std::int64_t>(rows, 1)));
  for (std::size_t i = 0; i < utf32.size() / 4; ++i)
    texts[i % texts.size()] += utf32.substr(4 * i, 4);
  for (std::string& text : texts) {
    text = recoded(text, "UTF-32LE");
    text.erase(text.find_last_not_of(' ') + 1);
  }
  return texts;
}

NamedArrays list_matlab(const InputFile& file, const ReadOptions& options) {
  constexpr std::size_t kUserBlock = 512;
  const Bytes bytes = file.bytes();
  if (bytes.text().starts_with("MATLAB 7.3") ||
      (bytes.size > kUserBlock && bytes.from(kUserBlock).text().starts_with("\x89HDF"))) {
    return list_hdf5(file, options, true);
  }
  // The later versions begin with text.
  const bool version_4 = bytes.text().substr(0, 4).find('\0') != std::string_view::npos;
  return {"MATLAB", version_4 ? list_version_4(bytes) : list_version_5(bytes, options),
          "Sparse and complex arrays and objects are not read."};
}

}  // namespace patchscope
