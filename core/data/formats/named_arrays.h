#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "core/data/formats/array.h"

// Finding the images and their labels among the arrays of an .npz, MATLAB or HDF5 file.

namespace patchscope {

/// One of the arrays in a file, not yet read.
struct NamedArray {
  std::string name;  ///< "train/images", "faces{3}" or "set.images".
  ArrayShape shape;
  /// It keeps the file open. Throws InputError or Cancelled.
  std::function<Array(const Progress&)> read;
  bool text = false;
};

struct NamedArrays {
  std::string format;
  std::vector<NamedArray> arrays;
  std::string remark;  ///< Why some were left out, for when no images are found.
};

/// Opens the arrays that `data.variable` names, or else those that must be the images: the only
/// one that could be, a numbered series, or the parts of a split. Throws InputError.
ImageFile open_named_arrays(const NamedArrays& file, const ReadOptions& options);

/// The parts of a split that those arrays make up, if they do.
std::set<Part> parts_among(const NamedArrays& file, const ReadOptions& options);

}  // namespace patchscope
