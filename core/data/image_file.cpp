#include "core/data/image_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/data/formats/readers.h"

namespace patchscope {
namespace {

using namespace std::string_view_literals;

bool named_like_idx(const std::filesystem::path& file) {
  std::string name = lower_case(file.filename());
  if (name.ends_with(".gz")) name.resize(name.size() - 3);
  return name.ends_with("-ubyte") || name.ends_with(".idx") || name.ends_with(".idx3");
}

ImageFile single_image(const char* format, Image (*read)(const Bytes&), const Bytes& bytes) {
  return {.format = format, .image = [read, bytes](int /*index*/) { return read(bytes); }};
}

}  // namespace

std::string extension_of(const std::filesystem::path& file) { return lower_case(file.extension()); }

bool named_like_images(const std::filesystem::path& file) {
  // The last four are listed so that the user hears of them, although they cannot be read.
  static constexpr std::array kExtensions = {
      ".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif",  ".tiff", ".btf", ".bmp", ".webp",
      ".pbm", ".pgm", ".ppm",  ".pnm", ".pfm",  ".iml",  ".imc",  ".bin", ".npy", ".npz",
      ".mat", ".h5",  ".hdf5", ".hdf", ".gif",  ".heic", ".avif", ".jxl"};
  const std::string name = lower_case(file.filename());
  if (named_like_idx(file)) return name.find("labels") == std::string::npos;
  return !name.ends_with(".labels.npy") && std::ranges::count(kExtensions, extension_of(file)) > 0;
}

std::vector<std::filesystem::path> sidecars_of(const std::filesystem::path& file) {
  if (extension_of(file) == ".bin") return {cifar_names_path(file)};
  if (extension_of(file) == ".npy") return {npy_labels_path(file)};
  if (named_like_idx(file)) return idx_labels_paths(file);
  if (named_like_images(file)) return {};
  // Only its contents would tell its format.
  std::vector<std::filesystem::path> sidecars = idx_labels_paths(file);
  sidecars.push_back(npy_labels_path(file));
  return sidecars;
}

ImageFile open_image_file(const std::filesystem::path& file, const ReadOptions& options) {
  const Bytes bytes = map_file(file);
  const std::string extension = extension_of(file);
  if (extension == ".iml" || extension == ".imc") {
    return single_image("van Hateren", read_van_hateren, bytes);
  }
  if (extension == ".bin") return open_cifar(file, bytes);

  const auto begins = [&](auto... marks) { return (bytes.text().starts_with(marks) || ...); };
  if (begins("\x89PNG")) return single_image("PNG", read_png, bytes);
  if (begins("\xFF\xD8")) return single_image("JPEG", read_jpeg, bytes);
  if (begins("BM")) return single_image("BMP", read_bmp, bytes);
  if (begins("RIFF")) return single_image("WebP", read_webp, bytes);
  if (begins("P1", "P2", "P3", "P4", "P5", "P6", "Pf", "PF")) {
    return single_image("Netpbm", read_netpbm, bytes);
  }
  if (begins("II*", "II+", "MM\0*"sv, "MM\0+"sv)) return open_tiff(file);
  if (begins("\x93NUMPY")) return open_npy(file, bytes, options);
  if (begins("PK") && extension == ".npz") return open_npz(file, options);
  if (begins("\x89HDF") || extension == ".h5" || extension == ".hdf5") {
    return open_hdf5(file, options);
  }
  if (begins("MATLAB") || extension == ".mat") return open_matlab(file, bytes, options);
  if (named_like_idx(file) || begins("\0\0\x08\x03"sv)) return open_idx(file, options);
  throw InputError(
      "It is not a PNG, JPEG, TIFF, BMP, Netpbm, WebP, van Hateren, IDX, CIFAR-10, NumPy, MATLAB "
      "or HDF5 file.");
}

Image read_image(const std::filesystem::path& file, int index, const ReadOptions& options) {
  try {
    const ImageFile images = open_image_file(file, options);
    if (index < 0 || index >= images.count) {
      throw InputError(fmt::format("It has no image {}, only 0 to {}.", index, images.count - 1));
    }
    return images.image(index);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace patchscope
