// MNIST's format: two zero bytes, a type, the number of axes, their sizes, then the values, all
// big-endian. zlib reads such a file whether or not it is gzipped.

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <map>

#include "core/data/formats/array.h"
#include "core/data/formats/readers.h"

namespace patchscope {
namespace {

Bytes inflate_exactly(gzFile file, double size) {
  void* data = nullptr;
  Bytes bytes = allocate_bytes(size, &data);
  if (gzfread(data, 1, bytes.size, file) != bytes.size) {
    throw InputError("The file is truncated or damaged.");
  }
  return bytes;
}

Array read_idx(const std::filesystem::path& path) {
  using Kind = NumberType::Kind;
  static const std::map<std::uint64_t, NumberType> types{
      {0x08, {Kind::unsigned_integer, 1, true}}, {0x09, {Kind::signed_integer, 1, true}},
      {0x0B, {Kind::signed_integer, 2, true}},   {0x0C, {Kind::signed_integer, 4, true}},
      {0x0D, {Kind::floating, 4, true}},         {0x0E, {Kind::floating, 8, true}}};
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) throw InputError("The file cannot be opened.");
  const Bytes magic = inflate_exactly(file.get(), 4);
  const auto type = types.find(magic.big_endian(0, 3));
  if (type == types.end()) throw InputError("It is not an IDX file.");

  Array array{.type = type->second};
  for (int axis = 0; axis < magic.data()[3]; ++axis) {
    array.shape.push_back(inflate_exactly(file.get(), 4).big_endian(0, 4));
  }
  array.bytes = inflate_exactly(file.get(), value_count(array.shape) * array.type.bytes);
  // Only a read past the end has zlib compare the checksum.
  const bool at_end = gzgetc(file.get()) < 0;
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status != Z_OK) throw InputError("The file is truncated or damaged.");
  if (!at_end) throw InputError("The file is longer than its IDX header says.");
  return array;
}

}  // namespace

std::vector<std::filesystem::path> idx_labels_paths(const std::filesystem::path& images) {
  std::string name = extension_of(images) == ".gz" ? images.stem() : images.filename();
  const std::string original = name;
  const std::map<std::string, std::string> swaps{
      {"images", "labels"}, {"idx3", "idx1"}, {"IMAGES", "LABELS"}, {"IDX3", "IDX1"}};
  for (const auto& [from, to] : swaps) {
    if (const auto at = name.rfind(from); at != std::string::npos) name.replace(at, to.size(), to);
  }
  if (name == original) return {};
  const std::string labels = images.parent_path() / name;
  return {labels, labels + ".gz", labels + ".GZ"};
}

ImageFile open_idx(const std::filesystem::path& file, const ReadOptions& options) {
  ImageFile images = open_array("IDX", read_idx(file), options);
  const std::vector<std::filesystem::path> places = idx_labels_paths(file);
  const auto labels = std::ranges::find_if(places, [](const std::filesystem::path& place) {
    std::error_code ignored;
    return is_regular_file(place, ignored);
  });
  if (labels != places.end()) {
    try {
      attach_labels(images, read_idx(*labels));
    } catch (const InputError& error) {
      throw InputError(fmt::format("Its labels, {}, cannot be used. {}",
                                   labels->filename().string(), error.what()));
    }
  }
  return images;
}

}  // namespace patchscope
