#include "core/data/formats/flat_item.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/data/size_limits.h"

namespace patchscope {
namespace {

constexpr int kShortestLine = 6;
constexpr double kMostItemAspect = 2;
/// A fold must make neighbours this much more alike to count.
constexpr double kClearlyCloser = 0.85;

/// The folds of one shape, with the file's own habit first.
std::vector<FlatItem> folds_to(const Array& array, Axis flat, PatchShape shape,
                               const ReadOptions& options) {
  if (options.item_order != "auto") return {{flat, shape, options.item_order}};
  const FlatItem usual(flat, shape, array.items_last ? "cwh" : "hwc");
  if (shape.channels == 1 || options.as_version_1) return {usual};
  const FlatItem planes(flat, shape, "chw");
  if (!array.items_last) return {usual, planes};
  // CIFAR's MATLAB version has an item in each row, and keeps the order of its binary one.
  const bool cifar = shape == PatchShape{32, 32, 3} && flat.step > 1;
  return {cifar ? planes : usual, {flat, shape, "hwc"}};
}

/// The first, unless a later one is clearly smoother.
FlatItem smoothest(const Array& array, const std::vector<FlatItem>& folds) {
  if (folds.size() == 1) return folds.front();
  std::vector<double> steps;
  steps.reserve(folds.size());
  for (const FlatItem& fold : folds) {
    steps.push_back(std::max(difference(array, fold.rows), difference(array, fold.columns)));
  }
  steps.front() *= kClearlyCloser;
  return folds[std::ranges::min_element(steps) - steps.begin()];
}

PatchShape shape_of_width(int size, const ReadOptions& options) {
  const int width = options.item_width;
  if (size % width != 0) {
    throw InputError(fmt::format(
        "data.item_width is {}, which does not divide an item's {} values.", width, size));
  }
  const bool colour =
      size / width % 3 == 0 &&
      (size / width == 3 * width || options.patch.channels == 3 || options.item_order == "chw");
  return {size / width / (colour ? 3 : 1), width, colour ? 3 : 1};
}

}  // namespace

FlatItem::FlatItem(Axis flat, PatchShape shape, std::string_view order) {
  std::size_t step = flat.step;
  for (const char letter : std::string(order.rbegin(), order.rend())) {
    Axis& axis = letter == 'h' ? rows : letter == 'w' ? columns : colours;
    axis = {letter == 'h' ? shape.height : letter == 'w' ? shape.width : shape.channels, step};
    step *= axis.size;
  }
  const bool by_rows = order.find('h') < order.find('w');
  fast = by_rows ? columns : rows;
  slow = by_rows ? rows : columns;
}

FlatItem fold_item(const Array& array, Axis flat, const ReadOptions& options) {
  check_image_size(1, flat.size);
  const int size = flat.size;
  const PatchShape& patch = options.patch;
  const int area = patch.height * patch.width;
  const FlatItem one_row(flat, {1, size, 1}, "hwc");
  const auto folded = [&](PatchShape shape) {
    return smoothest(array, folds_to(array, flat, shape, options));
  };
  if (options.vectors) return one_row;
  if (options.item_width > 0) return folded(shape_of_width(size, options));
  if (size == area || size == 3 * area) return folded({patch.height, patch.width, size / area});

  const PatchShape square = PatchShape::holding(size);
  if (square.height > 1 && square.channels == 1) return folded(square);
  std::vector<FlatItem> folds;
  if (square.channels == 3) folds.push_back(folded(square));
  const int longest_line = std::sqrt(kMostItemAspect * size);
  for (int line = std::max<int>(kShortestLine, std::ceil(std::sqrt(size / kMostItemAspect)));
       line <= longest_line; ++line) {
    if (size % line == 0) folds.push_back(folded({size / line, line, 1}));
  }
  std::erase_if(folds, [&](const FlatItem& fold) {
    return options.as_version_1 || !lines_match(array, fold);
  });
  if (!folds.empty()) return smoothest(array, folds);
  // Twelve numbers are not taken for 2 × 2 colour pixels only to be turned to grey.
  return area == 0 && square.channels > patch.channels ? one_row : folded(square);
}

bool lines_match(const Array& array, const FlatItem& item) {
  if (item.fast.size < kShortestLine || item.slow.size < kShortestLine) return false;
  return difference(array, item.slow) <
         kClearlyCloser * difference(array, item.fast, item.fast.size / 2);
}

}  // namespace patchscope
