// MNIST's format: two zero bytes, a type, the number of axes, their sizes, then the values, all
// big-endian. zlib reads such a file whether or not it is gzipped.

#include <fmt/format.h>
#include <zlib.h>

#include <map>

#include "core/data/formats/array.h"
#include "core/data/formats/readers.h"
#include "core/data/size_limits.h"

namespace patchscope {
namespace {

Array read_idx(const InputFile& input, const Progress& progress) {
  using Kind = NumberType::Kind;
  static const std::map<std::uint64_t, NumberType> types{
      {0x08, {Kind::unsigned_integer, 1, true}}, {0x09, {Kind::signed_integer, 1, true}},
      {0x0B, {Kind::signed_integer, 2, true}},   {0x0C, {Kind::signed_integer, 4, true}},
      {0x0D, {Kind::floating, 4, true}},         {0x0E, {Kind::floating, 8, true}}};
  const Owned<gzFile_s, gzclose> file(gzopen(input.on_disk()->c_str(), "rbe"));
  if (!file) throw InputError("The file cannot be opened.");
  const auto read = [&](void* out, std::size_t count) { return gzread(file.get(), out, count); };
  const Bytes magic = read_exactly(4, read);
  const auto type = types.find(magic.big_endian(0, 3));
  if (type == types.end()) throw InputError("It is not an IDX file.");

  Array array{.type = type->second};
  for (int axis = 0; axis < magic.data()[3]; ++axis) {
    array.shape.push_back(read_exactly(4, read).big_endian(0, 4));
  }
  const double size = value_count(array.shape) * array.type.bytes;
  check_memory(size, "The array");
  if (size > input.size() * (gzdirect(file.get()) ? 1 : kMostDeflation)) throw truncated();
  array.bytes = read_exactly(size, read, progress);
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
  std::string name = without_gz(images).filename();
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

ImageFile open_idx(const InputFile& file, const ReadOptions& options) {
  const Array images = read_idx(file, options.progress);
  for (const std::filesystem::path& path : idx_labels_paths(file.path())) {
    if (!file.neighbour(path).exists()) continue;
    Array labels;
    try {
      labels = read_idx(file.neighbour(path), {options.progress.stop});
    } catch (const InputError& error) {
      throw InputError(fmt::format("Its labels, {}, cannot be used. {}", path.filename().string(),
                                   error.what()));
    }
    return open_labelled_array("IDX", images, labels, options);
  }
  return open_array("IDX", images, options);
}

}  // namespace patchscope
