// A record is a label, or in CIFAR-100 a coarse and a fine one, and then three colour planes.

#include <sstream>

#include "core/data/formats/number_type.h"
#include "core/data/formats/readers.h"

namespace patchscope {
namespace {

constexpr int kCifarSide = 32;
constexpr std::size_t kCifarPlane = kCifarSide * kCifarSide;

struct CifarKind {
  const char* format;
  const char* names_file;
  std::size_t classes;
  std::size_t label_bytes;

  std::size_t record() const { return label_bytes + 3 * kCifarPlane; }
};
constexpr std::array<CifarKind, 2> kCifarKinds{
    {{"CIFAR-10", "batches.meta.txt", 10, 1}, {"CIFAR-100", "fine_label_names.txt", 100, 2}}};

/// The names that come with the batches, or else the numbers.
std::vector<std::string> cifar_classes(const InputFile& batch, const CifarKind& kind) {
  std::vector<std::string> names;
  if (const InputFile list = batch.neighbour(batch.path().parent_path() / kind.names_file);
      list.exists()) {
    std::istringstream words{std::string(list.bytes().text())};
    for (std::string name; words >> name;) {
      names.push_back(name.starts_with("\xEF\xBB\xBF") ? name.substr(3) : name);
    }
  }
  if (names.size() == kind.classes) return names;
  names.clear();
  for (std::size_t i = 0; i < kind.classes; ++i) names.push_back(std::to_string(i));
  return names;
}

}  // namespace

std::vector<std::filesystem::path> cifar_names_paths(const std::filesystem::path& batch) {
  return {batch.parent_path() / kCifarKinds[0].names_file,
          batch.parent_path() / kCifarKinds[1].names_file};
}

ImageFile open_cifar(const InputFile& file) {
  const Bytes bytes = file.bytes();
  for (const CifarKind& kind : kCifarKinds) {
    if (bytes.size % kind.record() != 0) continue;
    ImageFile batch{.format = kind.format, .count = static_cast<int>(bytes.size / kind.record())};
    const std::vector<std::string> classes = cifar_classes(file, kind);
    for (std::size_t at = kind.label_bytes - 1; at < bytes.size && bytes.data()[at] < kind.classes;
         at += kind.record()) {
      batch.labels.push_back(classes[bytes.data()[at]]);
    }
    if (std::ssize(batch.labels) < batch.count) continue;
    batch.image = [bytes, kind](int index) {
      Image image(kCifarSide, kCifarSide, 3, 255);
      const unsigned char* planes = bytes.data() + index * kind.record() + kind.label_bytes;
      for (int c = 0; c < 3; ++c) {
        NumberType().read(planes + c * kCifarPlane, 1, &image.pixels[c], 3, kCifarPlane);
      }
      return image;
    };
    return batch;
  }
  throw InputError("The file is truncated, or is not a binary batch of CIFAR-10 or CIFAR-100.");
}

}  // namespace patchscope
