#pragma once

#include <span>

#include "core/data/formats/bytes.h"
#include "core/data/image_file.h"

// One reader for each format. All throw InputError or Cancelled. Depths below 8 bits are widened
// to 8.

namespace patchscope {

struct NamedArrays;

Image read_png(const Bytes& bytes, const ReadOptions& options);
Image read_jpeg(const Bytes& bytes, const ReadOptions& options);
Image read_jpeg2000(const Bytes& bytes, const ReadOptions& options);
Image read_bmp(const Bytes& bytes, const ReadOptions& options);
Image read_webp(const Bytes& bytes, const ReadOptions& options);
/// HEIC and AVIF.
Image read_heif(const Bytes& bytes, const ReadOptions& options);
Image read_exr(const Bytes& bytes, const ReadOptions& options);
/// PBM, PGM and PPM, plain or raw, and PFM.
Image read_netpbm(const Bytes& bytes, const ReadOptions& options);
Image read_van_hateren(const Bytes& bytes, const ReadOptions& options);

ImageFile open_gif(const Bytes& bytes, const ReadOptions& options);
ImageFile open_tiff(const InputFile& file, const ReadOptions& options);
ImageFile open_cifar(const InputFile& file);
ImageFile open_idx(const InputFile& file, const ReadOptions& options);
ImageFile open_npy(const InputFile& file, const ReadOptions& options);
ImageFile open_csv(const InputFile& file, const ReadOptions& options);

NamedArrays list_npz(const InputFile& file, const ReadOptions& options);
NamedArrays list_matlab(const InputFile& file, const ReadOptions& options);
/// A MATLAB file of version 7.3 is HDF5 with the axes in reverse.
NamedArrays list_hdf5(const InputFile& file, const ReadOptions& options, bool matlab = false);

/// The rows of a MATLAB matrix of characters, which is stored by columns and padded with blanks.
std::vector<std::string> matlab_rows(std::string_view utf32, std::int64_t rows);

/// For a file that no reader takes: what it is, and how to convert it.
std::string why_unreadable(const InputFile& file);

/// The orientation in a block of EXIF data, with or without its "Exif" mark; 1 if there is none.
int exif_orientation(std::span<const unsigned char> exif);

/// "x.npy" keeps its labels in "x.labels.npy".
std::filesystem::path npy_labels_path(const std::filesystem::path& file);
/// That, and "y_train.npy" for "x_train.npy" or "train_labels.npy" for "train_images.npy".
std::vector<std::filesystem::path> npy_labels_paths(const std::filesystem::path& file);
/// "train-labels-idx1-ubyte" for "train-images-idx3-ubyte", either of them gzipped or not.
std::vector<std::filesystem::path> idx_labels_paths(const std::filesystem::path& images);
/// The lists of class names that come with CIFAR-10 and CIFAR-100.
std::vector<std::filesystem::path> cifar_names_paths(const std::filesystem::path& batch);

}  // namespace patchscope
