#pragma once

#include <cstdint>
#include <optional>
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

/// Numbers as their file stores them, or text.
struct Array {
  NumberType type;
  ArrayShape shape;
  bool column_major = false;
  bool items_last = false;  ///< MATLAB's habit; NumPy and HDF5 count items first.
  Bytes bytes;
  /// MATLAB saves room by storing whole numbers in a smaller type than their own.
  std::optional<NumberType> declared_type;
  std::vector<std::string> texts;  ///< In place of `bytes`.
  /// How many items the file has room for after these, but was never given.
  std::int64_t unwritten = 0;
};

/// What is known of an array beyond its own numbers.
struct ArrayHints {
  enum class Expected { anything, items_in_rows, one_picture };

  Expected expected = Expected::anything;
  std::int64_t labels = 0;  ///< The length of a vector of labels that came with it.
};

/// Gives the images the `labels` if there is one for each.
ImageFile open_array(std::string_view format, const Array& array, const ReadOptions& options,
                     const std::vector<std::string>& labels = {},
                     ArrayHints::Expected expected = ArrayHints::Expected::anything);

/// The same for labels in a file of their own, which must match.
ImageFile open_labelled_array(std::string_view format, const Array& array, const Array& labels,
                              const ReadOptions& options);

/// From text, from a vector of numbers, or from a one-hot matrix. Empty for anything else.
std::vector<std::string> labels_in(const Array& array);

}  // namespace patchscope
