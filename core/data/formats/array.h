#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/data/formats/bytes.h"
#include "core/data/formats/number_type.h"
#include "core/data/image_file.h"

// What the array formats share. Everything here throws InputError.

namespace patchscope {

using ArrayShape = std::vector<std::int64_t>;

/// As a double, which a false header cannot overflow.
double value_count(const ArrayShape& shape);

/// Numbers as their file stores them.
struct Array {
  NumberType type;
  ArrayShape shape;
  bool column_major = false;
  bool items_last = false;  ///< MATLAB's habit; NumPy and HDF5 count items first.
  Bytes bytes;
};

/// One of the arrays in a file, not yet read.
struct NamedArray {
  std::string name;
  ArrayShape shape;
  std::function<Array()> read;
};

/// One of `data.layout`'s choices for this array, from the setting or by the rule in docs/data.md.
std::string array_layout(const Array& array, const ReadOptions& options);

ImageFile open_array(std::string_view format, const Array& array, const ReadOptions& options);

/// Opens the array that `options` names, or the only one that could be images. An array named
/// "labels" labels them.
ImageFile open_named_arrays(std::string_view format, const std::vector<NamedArray>& arrays,
                            const ReadOptions& options);

/// Gives each image its number from `labels`.
void attach_labels(ImageFile& file, const Array& labels);

}  // namespace patchscope
