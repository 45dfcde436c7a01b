#include <fstream>

#include "core/data/formats/number_type.h"
#include "core/data/formats/readers.h"

namespace patchscope {
namespace {

constexpr int kCifarSide = 32;
constexpr int kCifarClasses = 10;
constexpr std::size_t kCifarPlane = kCifarSide * kCifarSide;
constexpr std::size_t kCifarRecord = 1 + 3 * kCifarPlane;

/// The names that come with the batches, or else the numbers.
std::vector<std::string> cifar_classes(const std::filesystem::path& batch) {
  std::vector<std::string> names;
  std::ifstream list(cifar_names_path(batch));
  for (std::string name; list >> name;) {
    names.push_back(name.starts_with("\xEF\xBB\xBF") ? name.substr(3) : name);
  }
  if (names.size() == kCifarClasses) return names;
  names.clear();
  for (int i = 0; i < kCifarClasses; ++i) names.push_back(std::to_string(i));
  return names;
}

}  // namespace

std::filesystem::path cifar_names_path(const std::filesystem::path& batch) {
  return batch.parent_path() / "batches.meta.txt";
}

ImageFile open_cifar(const std::filesystem::path& file, const Bytes& bytes) {
  if (bytes.size % kCifarRecord != 0) {
    throw InputError("The file is truncated, or is not a CIFAR-10 batch of 3,073-byte records.");
  }
  ImageFile batch{.format = "CIFAR-10", .count = static_cast<int>(bytes.size / kCifarRecord)};
  const std::vector<std::string> classes = cifar_classes(file);
  for (int i = 0; i < batch.count; ++i) {
    const int label = bytes.data()[i * kCifarRecord];
    if (label >= kCifarClasses) throw InputError("It is not a CIFAR-10 batch: a label is above 9.");
    batch.labels.push_back(classes[label]);
  }
  batch.image = [bytes](int index) {
    Image image(kCifarSide, kCifarSide, 3, 255);
    const unsigned char* planes = bytes.data() + index * kCifarRecord + 1;
    for (int c = 0; c < 3; ++c) {
      NumberType().read(planes + c * kCifarPlane, 1, &image.pixels[c], 3, kCifarPlane);
    }
    return image;
  };
  return batch;
}

}  // namespace patchscope
