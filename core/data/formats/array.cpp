#include "core/data/formats/array.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <map>
#include <numeric>

#include "core/data/size_limits.h"

namespace patchscope {
namespace {

struct Axis {
  std::int64_t size = 1;
  std::size_t step = 0;  ///< In numbers.
};

/// By the letters of a layout. An axis that the array lacks has size 1.
using Axes = std::map<char, Axis>;

Axes name_axes(const Array& array, const std::string& layout) {
  Axes axes;
  std::size_t step = 1;
  for (std::size_t i = 0; i < layout.size(); ++i) {
    const std::size_t axis = array.column_major ? i : layout.size() - 1 - i;
    axes[layout[axis]] = {array.shape[axis], step};
    step *= array.shape[axis];
  }
  return axes;
}

/// Splits the axis of flattened items, which run in their language's own order.
void unflatten(Axes& axes, const ReadOptions& options, bool matlab_order) {
  const PatchShape& patch = options.patch;
  const Axis flat = axes['d'];
  check_image_size(1, flat.size);
  const int area = patch.height * patch.width;
  PatchShape shape = PatchShape::holding(flat.size);
  // Twelve numbers are not taken for 2 × 2 colour pixels only to be turned to grey.
  if (options.vectors || (area == 0 && shape.channels > patch.channels)) {
    shape = {1, static_cast<int>(flat.size), 1};
  } else if (flat.size == area || flat.size == 3 * area) {
    shape = {patch.height, patch.width, static_cast<int>(flat.size / area)};
  }
  const std::map<char, int> sizes{{'h', shape.height}, {'w', shape.width}, {'c', shape.channels}};
  std::size_t step = flat.step;
  for (const char letter : std::string_view(matlab_order ? "hwc" : "cwh")) {
    axes[letter] = {sizes.at(letter), step};
    step *= sizes.at(letter);
  }
}

bool is_labels(const NamedArray& array) { return array.name == "labels"; }

const NamedArray& choose_array(const std::vector<NamedArray>& arrays, std::string_view wanted) {
  if (wanted.starts_with('/')) wanted.remove_prefix(1);
  std::vector<std::string> names;
  std::vector<const NamedArray*> candidates;
  for (const NamedArray& array : arrays) {
    if (array.name == wanted) return array;
    names.push_back(fmt::format("{} ({})", array.name, fmt::join(array.shape, ", ")));
    const auto long_axes = std::ranges::count_if(array.shape, [](auto size) { return size > 1; });
    if (arrays.size() == 1 || (long_axes >= 2 && !is_labels(array))) candidates.push_back(&array);
  }
  if (arrays.empty()) throw InputError("It holds no dense array of real numbers.");
  if (wanted.empty() && candidates.size() == 1) return *candidates.front();
  constexpr std::size_t kMostNames = 12;
  if (names.size() > kMostNames) {
    names.resize(kMostNames);
    names.emplace_back("…");
  }
  throw InputError(
      fmt::format("Set data.variable to one of its arrays: {}.", fmt::join(names, ", ")));
}

}  // namespace

double value_count(const ArrayShape& shape) {
  return std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<double>());
}

ImageFile open_array(std::string_view format, const Array& array, const ReadOptions& options) {
  if (std::ranges::any_of(array.shape, [](auto size) { return size <= 0; })) {
    throw InputError("The array is empty.");
  }
  if (value_count(array.shape) * array.type.bytes > array.bytes.size) throw truncated();
  Axes axes = name_axes(array, array_layout(array, options));
  if (axes.contains('d')) unflatten(axes, options, array.items_last);
  check_image_size(axes['h'].size, axes['w'].size);
  if (axes['n'].size > INT_MAX) throw InputError("The array has too many items.");
  if (axes['c'].size > 4) {
    throw InputError(fmt::format("data.layout gives the images {} colours.", axes['c'].size));
  }

  const auto read = [array, items = axes['n'], rows = axes['h'], columns = axes['w'],
                     colours = axes['c']](int index) {
    Image image(rows.size, columns.size, colours.size >= 3 ? 3 : 1, array.type.full_scale());
    for (int y = 0; y < image.height; ++y) {
      for (int c = 0; c < image.channels; ++c) {
        const std::size_t first = index * items.step + y * rows.step + c * colours.step;
        array.type.read(array.bytes.data() + first * array.type.bytes, columns.step,
                        &image.at(y, 0, c), image.channels, image.width);
      }
    }
    return image;
  };
  return {
      .format = fmt::format("{} {} ({})", format, array.type.name(), fmt::join(array.shape, ", ")),
      .count = static_cast<int>(axes['n'].size),
      .image = read};
}

ImageFile open_named_arrays(std::string_view format, const std::vector<NamedArray>& arrays,
                            const ReadOptions& options) {
  const NamedArray& chosen = choose_array(arrays, options.variable);
  ImageFile file =
      open_array(fmt::format("{} \"{}\"", format, chosen.name), chosen.read(), options);
  const auto labels = std::ranges::find_if(arrays, is_labels);
  if (labels != arrays.end() && value_count(labels->shape) == file.count) {
    attach_labels(file, labels->read());
  }
  return file;
}

void attach_labels(ImageFile& file, const Array& labels) {
  if (value_count(labels.shape) != file.count) {
    throw InputError(
        fmt::format("It has {} images but {:.0f} labels.", file.count, value_count(labels.shape)));
  }
  if (1.0 * file.count * labels.type.bytes > labels.bytes.size) {
    throw InputError("Its labels are truncated.");
  }
  std::vector<float> numbers(file.count);
  labels.type.read(labels.bytes.data(), 1, numbers.data(), 1, numbers.size());
  for (const float number : numbers) file.labels.push_back(fmt::format("{}", number));
}

}  // namespace patchscope
