#include "core/data/formats/array.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>
#include <set>

#include "core/base/quantities.h"
#include "core/data/formats/array_layout.h"
#include "core/data/formats/colour.h"
#include "core/data/size_limits.h"

namespace patchscope {
namespace {

ImageFile images_along(std::string_view format, const Array& array, const ImageAxes& axes,
                       const ReadOptions& options) {
  check_image_size(axes.rows.size, axes.columns.size);
  if (axes.items.size > INT_MAX) throw InputError("The array has too many items.");
  if (axes.colours.size > 4) {
    throw InputError(fmt::format("data.layout gives the images {} colours.", axes.colours.size));
  }
  const NumberType type = array.declared_type.value_or(array.type);
  const auto read = [array, axes, options, white = type.full_scale()](int index) {
    // Of two channels, the second may be anything; of four, the last is alpha.
    Image image(axes.rows.size, axes.columns.size, axes.colours.size == 2 ? 1 : axes.colours.size,
                white);
    for (int y = 0; y < image.height; ++y) {
      for (int c = 0; c < image.channels; ++c) {
        const std::size_t first =
            index * axes.items.step + y * axes.rows.step + c * axes.colours.step;
        array.type.read(array.bytes.data() + first * array.type.bytes, axes.columns.step,
                        &image.at(y, 0, c), image.channels, image.width);
      }
    }
    return finish_picture(std::move(image), {}, options);
  };
  return {.format = fmt::format("{} {} ({}) as {}", format, type.name(),
                                fmt::join(array.shape, ", "), axes.layout),
          .count = static_cast<int>(axes.items.size),
          .image = read};
}

std::vector<ArrayReading> every_reading(const Array& array, ReadOptions options) {
  std::vector<ArrayReading> readings;
  for (const std::string& layout : array_layouts()) {
    if (layout.size() != array.shape.size()) continue;
    options.layout = layout;
    const bool flattened = layout.find('d') != std::string::npos;
    for (const std::string& order : flattened ? item_orders() : std::vector<std::string>{"auto"}) {
      options.item_order = order;
      try {
        readings.push_back({Settings().set("data.layout", layout).set("data.item_order", order),
                            images_along({}, array, *image_axes(array, options, {}), options)});
      } catch (const InputError&) {
        continue;  // It has too many colours.
      }
    }
  }
  return readings;
}

/// Coordinates named x and y lie beside many a picture, but classes repeat.
bool look_like_classes(const std::vector<std::string>& labels) {
  constexpr std::size_t kFew = 16;
  return labels.size() < kFew ||
         std::set<std::string_view>(labels.begin(), labels.end()).size() < labels.size();
}

}  // namespace

double value_count(const ArrayShape& shape) {
  return std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<double>());
}

ImageFile open_array(std::string_view format, const Array& array, const ReadOptions& options,
                     const std::vector<std::string>& labels, ArrayHints::Expected expected) {
  if (!array.texts.empty()) throw InputError("It holds text, not real numbers.");
  if (std::ranges::any_of(array.shape, [](auto size) { return size <= 0; })) {
    throw InputError("The array is empty.");
  }
  if (value_count(array.shape) * array.type.bytes > array.bytes.size) throw truncated();
  const std::string shape = fmt::format("({})", fmt::join(array.shape, ", "));
  if (array.shape.size() < 2 || array.shape.size() > 4) {
    throw InputError(
        fmt::format("An array of shape {} holds no images, which have 2 to 4 axes.", shape));
  }
  const ArrayReadings readings = [=] { return every_reading(array, options); };
  if (options.layout != "auto" && options.layout.size() != array.shape.size()) {
    throw AmbiguousFile(
        fmt::format("data.layout is {}, but the array's shape is {}.", options.layout, shape),
        readings);
  }

  const std::int64_t labelled = std::ssize(labels) - array.unwritten;
  const auto axes =
      image_axes(array, options, {expected, look_like_classes(labels) ? labelled : 0});
  if (!axes) {
    throw AmbiguousFile(fmt::format("An array of shape {} is ambiguous. Set data.layout to {}.",
                                    shape, explain_layouts(array.shape.size())),
                        readings);
  }
  ImageFile file = images_along(format, array, *axes, options);
  file.readings = readings;
  if (labelled == file.count) file.labels.assign(labels.begin(), labels.begin() + labelled);
  if (array.unwritten > 0) {
    file.remark = fmt::format(
        "Only the first {} of its {} entries were ever written, and only those are read.",
        count_text(array.shape[0]), count_text(array.shape[0] + array.unwritten));
  }
  return file;
}

ImageFile open_labelled_array(std::string_view format, const Array& array, const Array& labels,
                              const ReadOptions& options) {
  const std::vector<std::string> names = labels_in(labels);
  ImageFile file = open_array(format, array, options, names);
  if (!file.labels.empty()) return file;
  throw InputError(fmt::format("It has {} images but {} labels.", file.count, names.size()));
}

std::vector<std::string> labels_in(const Array& array) {
  if (!array.texts.empty()) return array.texts;
  const double count = value_count(array.shape);
  if (count * array.type.bytes > array.bytes.size) throw InputError("Its labels are truncated.");
  std::vector<float> numbers(count);
  array.type.read(array.bytes.data(), 1, numbers.data(), 1, numbers.size());
  std::vector<std::string> labels;
  if (std::ranges::count_if(array.shape, [](auto size) { return size > 1; }) <= 1) {
    for (const float number : numbers) labels.push_back(fmt::format("{}", number));
    return labels;
  }
  if (array.shape.size() != 2) return {};
  const std::int64_t items = std::ranges::count(numbers, 1);
  if (items + std::ranges::count(numbers, 0) != count) return {};
  if (items != array.shape[0] && items != array.shape[1]) return {};
  const std::vector<Axis> axes = axes_of(array);
  const Axis along = axes[items == array.shape[0] ? 0 : 1];
  const Axis classes = axes[items == array.shape[0] ? 1 : 0];
  labels.resize(items);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (numbers[i] == 1) labels[along.place_of(i)] = std::to_string(classes.place_of(i));
  }
  return labels;
}

}  // namespace patchscope
