#pragma once

#include <span>

#include "core/data/formats/bytes.h"
#include "core/data/image_file.h"

// One reader for each format. All throw InputError. Depths below 8 bits are widened to 8, alpha is
// dropped and colour profiles are ignored.

namespace patchscope {

Image read_png(const Bytes& bytes);
Image read_jpeg(const Bytes& bytes);
Image read_bmp(const Bytes& bytes);
Image read_webp(const Bytes& bytes);
/// PBM, PGM and PPM, plain or raw, and PFM.
Image read_netpbm(const Bytes& bytes);
Image read_van_hateren(const Bytes& bytes);

ImageFile open_tiff(const std::filesystem::path& file);
ImageFile open_cifar(const std::filesystem::path& file, const Bytes& bytes);
ImageFile open_idx(const std::filesystem::path& file, const ReadOptions& options);
ImageFile open_npy(const std::filesystem::path& file, const Bytes& bytes,
                   const ReadOptions& options);
ImageFile open_npz(const std::filesystem::path& file, const ReadOptions& options);
ImageFile open_matlab(const std::filesystem::path& file, const Bytes& bytes,
                      const ReadOptions& options);
/// A MATLAB file of version 7.3 is HDF5 with the axes in reverse.
ImageFile open_hdf5(const std::filesystem::path& file, const ReadOptions& options,
                    bool matlab = false);

/// The orientation in a block of EXIF data, with or without its "Exif" mark; 1 if there is none.
int exif_orientation(std::span<const unsigned char> exif);

/// "x.npy" keeps its labels in "x.labels.npy".
std::filesystem::path npy_labels_path(const std::filesystem::path& file);
/// "train-labels-idx1-ubyte" for "train-images-idx3-ubyte", either of them gzipped or not.
std::vector<std::filesystem::path> idx_labels_paths(const std::filesystem::path& images);
/// The list of class names that comes with the batches.
std::filesystem::path cifar_names_path(const std::filesystem::path& batch);

}  // namespace patchscope
