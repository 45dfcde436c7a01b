#include "core/data/image_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/base/text.h"
#include "core/data/formats/named_arrays.h"
#include "core/data/formats/readers.h"

namespace patchscope {
namespace {

using namespace std::string_view_literals;

bool named_like_idx(const std::filesystem::path& file) {
  const std::string name = lower_case(without_gz(file).filename());
  return name.ends_with("-ubyte") || name.ends_with(".idx") || name.ends_with(".idx3");
}

/// Nothing unless the file is of a format that holds several arrays.
std::optional<NamedArrays> list_arrays(const InputFile& file, const ReadOptions& options) {
  const Bytes bytes = file.bytes();
  const std::string extension = extension_of(file.path());
  if (bytes.text().starts_with("PK") && extension == ".npz") return list_npz(file, options);
  if (bytes.text().starts_with("\x89HDF") || extension == ".h5" || extension == ".hdf5") {
    return list_hdf5(file, options);
  }
  if (bytes.text().starts_with("MATLAB") || extension == ".mat") return list_matlab(file, options);
  return std::nullopt;
}

}  // namespace

bool named_like_labels(const std::filesystem::path& file) {
  if (named_like_idx(file)) return lower_case(file.filename()).find("labels") != std::string::npos;
  // "y_train.npy" is one, but "y1.npy" may be a picture.
  const std::string stem = file.stem();
  return extension_of(file) == ".npy" && label_rank(stem) > 0 &&
         (stem == "labels" || extension_of(stem) == ".labels" ||
          PartName(stem).part != Part::unnamed);
}

bool named_like_table(const std::filesystem::path& file) {
  const std::string extension = extension_of(without_gz(file));
  return extension == ".csv" || extension == ".tsv";
}

bool named_like_images(const std::filesystem::path& file) {
  static const std::set<std::string> extensions{
      ".png",  ".jpg",  ".jpeg", ".jpe", ".jfif", ".tif",  ".tiff", ".btf", ".bmp",
      ".webp", ".gif",  ".jp2",  ".j2k", ".jpf",  ".jpx",  ".j2c",  ".exr", ".heic",
      ".heif", ".avif", ".pbm",  ".pgm", ".ppm",  ".pnm",  ".pfm",  ".iml", ".imc",
      ".bin",  ".npy",  ".npz",  ".mat", ".h5",   ".hdf5", ".hdf"};
  return (named_like_idx(file) || extensions.contains(extension_of(file))) &&
         !named_like_labels(file);
}

std::vector<std::filesystem::path> sidecars_of(const std::filesystem::path& file) {
  if (extension_of(file) == ".bin") return cifar_names_paths(file);
  if (extension_of(file) == ".npy") return npy_labels_paths(file);
  if (named_like_idx(file)) return idx_labels_paths(file);
  if (named_like_images(file) || named_like_table(file)) return {};
  // Only its contents would tell its format.
  std::vector<std::filesystem::path> sidecars = idx_labels_paths(file);
  sidecars.push_back(npy_labels_path(file));
  return sidecars;
}

ImageFile open_image_file(const InputFile& file, const ReadOptions& options) {
  const Bytes bytes = file.bytes();
  const auto picture = [&](const char* format, Image (*read)(const Bytes&, const ReadOptions&)) {
    return ImageFile{.format = format,
                     .image = [=](int /*index*/) { return read(bytes, options); }};
  };
  const std::string extension = extension_of(file.path());
  if (extension == ".iml" || extension == ".imc") return picture("van Hateren", read_van_hateren);
  if (extension == ".bin") return open_cifar(file);
  if (named_like_table(file.path())) return open_csv(file, options);

  const auto holds = [&](std::size_t offset, auto... marks) {
    return (bytes.text().substr(std::min(offset, bytes.size)).starts_with(marks) || ...);
  };
  if (holds(0, "\x89PNG")) return picture("PNG", read_png);
  if (holds(0, "\xFF\xD8")) return picture("JPEG", read_jpeg);
  if (holds(0, "BM")) return picture("BMP", read_bmp);
  if (holds(0, "RIFF") && holds(8, "WEBP")) return picture("WebP", read_webp);
  if (holds(0, "P1", "P2", "P3", "P4", "P5", "P6", "Pf", "PF"))
    return picture("Netpbm", read_netpbm);
  if (holds(4, "jP  ") || holds(0, "\xFF\x4F\xFF\x51")) return picture("JPEG 2000", read_jpeg2000);
  if (holds(0, "v/1\x01")) return picture("EXR", read_exr);
  if (holds(4, "ftypavif")) return picture("AVIF", read_heif);
  if (holds(4, "ftypheic", "ftypheix", "ftypmif1")) return picture("HEIF", read_heif);
  if (holds(0, "GIF8")) return open_gif(bytes, options);
  if (holds(0, "II*", "II+", "MM\0*"sv, "MM\0+"sv)) return open_tiff(file, options);
  if (holds(0, "\x93NUMPY")) return open_npy(file, options);
  if (const auto arrays = list_arrays(file, options)) return open_named_arrays(*arrays, options);
  if (named_like_idx(file.path()) || holds(0, "\0\0\x08\x03"sv)) return open_idx(file, options);
  throw InputError(why_unreadable(file));
}

std::set<Part> parts_within(const InputFile& file, const ReadOptions& options) {
  static const std::set<std::string> extensions{".npz", ".mat", ".h5", ".hdf5", ".hdf"};
  if (!extensions.contains(extension_of(file.path()))) return {};
  try {
    const auto arrays = list_arrays(file, options);
    return arrays ? parts_among(*arrays, options) : std::set<Part>();
  } catch (const InputError&) {
    return {};  // Reading the file will report it.
  }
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
