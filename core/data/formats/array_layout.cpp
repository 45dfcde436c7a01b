#include <fmt/format.h>

#include "core/data/formats/array.h"

namespace patchscope {
namespace {

InputError ambiguous(const Array& array, std::string_view readings) {
  return InputError(fmt::format("An array of shape ({}) is ambiguous. Set data.layout to {}.",
                                fmt::join(array.shape, ", "), readings));
}

std::string layout_of_two_axes(const Array& array, const ReadOptions& options) {
  const PatchShape& patch = options.patch;
  const char* flattened = array.items_last ? "dn" : "nd";
  if (options.vectors || patch.height == 0) return flattened;
  const double items = array.shape[array.items_last ? 1 : 0];
  const double values = array.shape[array.items_last ? 0 : 1];
  const double area = patch.height * patch.width;
  const bool patch_sized = values == area || values == 3 * area;
  const bool picture_like = items > 0.6 * values && items < 1.6 * values && patch.height > 1;
  if (patch_sized && !picture_like) return flattened;
  const bool list_like = items >= 256 && items > 8 * values;
  if (!patch_sized && !list_like) return "hw";
  throw ambiguous(array, fmt::format("hw for one image, or to {} for flattened items", flattened));
}

std::string layout_of_three_axes(const Array& array, const PatchShape& patch) {
  const ArrayShape& shape = array.shape;
  const char* stack = array.items_last ? "hwn" : "nhw";
  const int first = array.items_last ? 0 : 1;
  if (shape[first] == patch.height && shape[first + 1] == patch.width && shape[2] != 3)
    return stack;
  if (shape[2] == 3 && shape[1] == 3 && patch.width == 3 && !array.items_last) return stack;
  if (shape[2] == 3 || shape[2] == 1) return "hwc";
  if (!array.items_last && shape[2] == 4 && shape[0] >= 16 && shape[1] >= 16) {
    throw ambiguous(array, "hwc for one image with alpha, hwn for four images, or nhw");
  }
  return stack;
}

std::string layout_of_four_axes(const Array& array) {
  const std::int64_t channels = array.shape[array.items_last ? 2 : 3];
  if (channels == 1 || channels == 3) return array.items_last ? "hwcn" : "nhwc";
  throw ambiguous(array, "nhwc, nchw or hwcn, where n counts the images and c is colour");
}

}  // namespace

std::string array_layout(const Array& array, const ReadOptions& options) {
  const std::size_t axes = array.shape.size();
  if (options.layout != "auto") {
    if (options.layout.size() == axes) return options.layout;
    throw InputError(fmt::format("data.layout is {}, but the array's shape is ({}).",
                                 options.layout, fmt::join(array.shape, ", ")));
  }
  if (axes == 2) return layout_of_two_axes(array, options);
  if (axes == 3) return layout_of_three_axes(array, options.patch);
  if (axes == 4) return layout_of_four_axes(array);
  throw InputError(fmt::format("An array of shape ({}) holds no images, which have 2 to 4 axes.",
                               fmt::join(array.shape, ", ")));
}

}  // namespace patchscope
