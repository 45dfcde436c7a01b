#include "core/data/formats/array_layout.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>

#include "core/data/formats/flat_item.h"

namespace patchscope {
namespace {

/// Empty where the array is ambiguous.
using Layout = std::string_view;

/// An axis of at least this roughness() has unrelated neighbours.
constexpr double kUnrelated = 0.85;
/// Two roughnesses that differ by less are taken to be the same.
constexpr double kRoughnessMargin = 0.15;
/// The shared_detail() of a picture's colours is above this.
constexpr double kSamePicture = 0.5;
/// An axis shorter than this gives too little evidence.
constexpr int kShortAxis = 8;
/// So does an array with fewer values.
constexpr int kFewValues = 512;

/// Places two apart differ this much more than neighbours do, or more, in all that varies
/// gradually.
constexpr double kGrowth = 1.08;

/// How an array varies along one axis.
struct Trend {
  Trend(const Array& array, Axis axis)
      : size(axis.size),
        measurable(size >= kShortAxis && value_count(array.shape) >= kFewValues),
        step(difference(array, axis)),
        roughness(patchscope::roughness(array, axis)),
        gradual(difference(array, axis, 2) > kGrowth * step) {}

  bool smooth() const { return measurable && (gradual || roughness < kUnrelated); }
  /// As items do, even when they are sorted by class.
  bool jumps_unlike(const Trend& pixels) const {
    return measurable && !gradual && roughness > pixels.roughness + kRoughnessMargin;
  }

  std::int64_t size;
  bool measurable;
  double step;  ///< The mean difference between neighbours.
  double roughness;
  bool gradual;
};

double aspect(double a, double b) { return std::max(a / b, b / a); }

bool has_patch_size(Axis flat, const PatchShape& patch) {
  const int area = patch.height * patch.width;
  return flat.size == area || flat.size == 3 * area ||
         (patch.height == 1 && flat.size == patch.size());
}

/// Whether what lies along an axis comes back within a few dozen places.
bool repeats(const Array& array, Axis axis) {
  constexpr int kLongestPeriod = 32;
  constexpr double kReturn = 0.6;
  double furthest = 0;
  for (int lag = 1; lag <= std::min<std::int64_t>(kLongestPeriod, axis.size / 2); ++lag) {
    const double distance = difference(array, axis, lag);
    if (distance < kReturn * furthest) return true;
    furthest = std::max(furthest, distance);
  }
  return false;
}

/// A periodic texture has matching lines, as flattened pictures do. But pictures change from line
/// to line. They either jump from item to item or, like the frames of a video, have a seam where a
/// line ends and do not repeat.
bool holds_pictures(const Array& array, Axis items, const FlatItem& item) {
  constexpr double kSeam = 1.6;
  if (value_count(array.shape) < kFewValues || !lines_match(array, item) ||
      !Trend(array, item.slow).gradual)
    return false;
  if (!Trend(array, items).gradual) return true;
  // The strokes of one small drawing can match by chance.
  constexpr int kSmallestFrame = 200;
  if (item.fast.size * item.slow.size < kSmallestFrame) return false;
  return aspect(difference_past_end(array, item.fast), difference(array, item.fast)) > kSeam &&
         !repeats(array, items);
}

/// One way to take two axes for a list of flattened items, and the evidence for it.
struct ItemList {
  ItemList(const Array& array, Layout layout, Axis item_axis, Axis flat, const ReadOptions& options)
      : layout(layout),
        items(array, item_axis),
        patch_sized(has_patch_size(flat, options.patch)),
        square(PatchShape::holding(std::min<std::int64_t>(flat.size, INT_MAX)).height > 1),
        unrelated(items.jumps_unlike({array, flat})),
        folds((options.item_width == 0 || flat.size % options.item_width == 0) &&
              holds_pictures(array, item_axis, fold_item(array, flat, options))) {}

  Layout layout;
  Trend items;
  bool patch_sized;
  bool square;     ///< An item has as many values as a square picture.
  bool unrelated;  ///< Its items are, while the values within one are not.
  bool folds;      ///< Its items fold into pictures.
};

Layout layout_of_two_axes(const Array& array, const ReadOptions& options, const ArrayHints& hints) {
  using Expected = ArrayHints::Expected;
  const std::vector<Axis> axes = axes_of(array);
  ItemList usual(array, "nd", axes[0], axes[1], options);
  ItemList other(array, "dn", axes[1], axes[0], options);
  if (array.items_last) std::swap(usual, other);
  const auto only = [&](const auto& holds) -> const ItemList* {
    return holds(usual) == holds(other) ? nullptr : holds(usual) ? &usual : &other;
  };

  const bool takes_vectors = options.vectors || options.patch.height == 1;
  if (const auto* list = only([&](const ItemList& l) { return l.items.size == hints.labels; }))
    return list->layout;
  if (const auto* list = only([&](const ItemList& l) { return takes_vectors && l.patch_sized; }))
    return list->layout;
  if (options.vectors) return usual.layout;
  if (const auto* list = only([](const ItemList& l) { return l.folds && l.unrelated; }))
    return list->layout;
  if (hints.expected == Expected::one_picture && aspect(axes[0].size, axes[1].size) < 2)
    return "hw";
  if (const auto* list = only([](const ItemList& l) { return l.folds; })) return list->layout;
  if (hints.expected == Expected::one_picture) return "hw";
  if (options.patch.height == 0 || (takes_vectors && usual.patch_sized)) return usual.layout;
  if (const auto* list = only([](const ItemList& l) {
        return l.unrelated && (l.patch_sized || (l.square && !l.items.smooth()));
      }))
    return list->layout;

  // Very small patches may be too short to be told from a row of pixels.
  constexpr int kTinyPatch = 200;
  const double items = usual.items.size;
  const double values = other.items.size;
  const bool squarish = aspect(items, values) < 1.6;
  const bool smooth = usual.items.smooth() && other.items.smooth();
  if (usual.patch_sized && !squarish && (!smooth || values <= kTinyPatch)) return usual.layout;
  if (smooth) return "hw";
  if (hints.expected == Expected::items_in_rows) return "nd";
  const bool long_list = std::max(items, values) >= 256 && aspect(items, values) > 2;
  return usual.patch_sized || usual.unrelated || other.unrelated || long_list ? "" : "hw";
}

/// "dnn" or "nnd" for lists of flattened items that are stacked by class, or nothing.
Layout stacked_lists(const Array& array, const ReadOptions& options) {
  const std::vector<Axis> axes = axes_of(array);
  const ItemList list = array.items_last ? ItemList(array, "dnn", axes[1], axes[0], options)
                                         : ItemList(array, "nnd", axes[1], axes[2], options);
  return list.folds && list.unrelated ? list.layout : "";
}

Layout layout_of_three_axes(const Array& array, const ReadOptions& options,
                            const ArrayHints& hints) {
  const std::vector<Axis> axes = axes_of(array);
  const PatchShape& patch = options.patch;
  const Layout usual = array.items_last ? "hwn" : "nhw";
  const Layout other = array.items_last ? "nhw" : "hwn";
  // The middle axis is a side of the pictures. Of the two ends, one is the other side.
  const Axis items = axes[array.items_last ? 2 : 0];
  const Axis middle = axes[1];
  const Axis side = axes[array.items_last ? 0 : 2];
  if ((items.size == hints.labels) != (side.size == hints.labels))
    return items.size == hints.labels ? usual : other;
  if (axes[2].size == 3)
    return middle.size == 3 && patch.width == 3 && !array.items_last ? "nhw" : "hwc";
  if (axes[2].size == 1) return "hwc";
  if (axes[0].size == 1 && middle.size > 1) return "nhw";
  if (axes[0].size == 3 && middle.size > 3) {
    const bool colour =
        patch.channels == 3 || shared_detail(array, axes[0], axes[2]) > kSamePicture;
    return colour ? "chw" : "nhw";
  }
  if (axes[2].size == 4 && axes[0].size >= 16 && middle.size >= 16) {
    const bool related = shared_detail(array, axes[2], middle) > kSamePicture;
    if (related || !array.items_last) return "";
  }
  if (const Layout lists = stacked_lists(array, options); !lists.empty()) return lists;

  const Trend across_items(array, items);
  const Trend across_middle(array, middle);
  const Trend across_side(array, side);
  const auto patch_sized = [&](Axis end) {
    return std::minmax(end.size, middle.size) ==
           std::minmax<std::int64_t>(patch.height, patch.width);
  };
  if (patch_sized(side) && items.size != side.size) return usual;
  if (across_items.jumps_unlike(across_side)) return usual;
  if (across_side.jumps_unlike(across_items) && across_side.jumps_unlike(across_middle))
    return other;
  // Both ends are smooth, as in a video, or neither is. Pictures are seldom long and thin.
  const double usual_aspect = aspect(side.size, middle.size);
  const double other_aspect = aspect(items.size, middle.size);
  if ((other_aspect == 1 && usual_aspect > 1) || (usual_aspect > 4 && other_aspect <= 2))
    return other;
  // Along both sides of most pictures, neighbours differ by about as much.
  constexpr double kUnusualAnisotropy = 1.6;
  const double anisotropy = across_side.step / across_middle.step;
  const bool side_is_odd =
      anisotropy > std::max(kUnusualAnisotropy, aspect(across_items.step, across_middle.step));
  return usual_aspect > 1 && (side_is_odd || usual_aspect > 2 * other_aspect) ? "" : usual;
}

Layout layout_of_four_axes(const Array& array) {
  const std::vector<Axis> axes = axes_of(array);
  const Layout usual = array.items_last ? "hwcn" : "nhwc";
  std::vector<Layout> possible;
  for (const Layout layout : {"nhwc", "nchw", "hwcn"}) {
    const std::int64_t colours = axes[layout.find('c')].size;
    if (colours != 1 && colours != 3) continue;
    const Axis rows = axes[layout.find('h')];
    const Axis columns = axes[layout.find('w')];
    if (layout == usual && std::min(rows.size, columns.size) > 3) return usual;
    if (std::max(roughness(array, rows), roughness(array, columns)) < kUnrelated)
      possible.push_back(layout);
  }
  if (possible.size() == 1) return possible.front();
  const std::int64_t colours = axes[usual.find('c')].size;
  return possible.empty() && (colours == 1 || colours == 3) ? usual : "";
}

/// Version 0.1 went by the shape alone.
Layout layout_of_version_1(const Array& array, const ReadOptions& options) {
  const ArrayShape& shape = array.shape;
  const PatchShape& patch = options.patch;
  const bool last = array.items_last;
  if (shape.size() == 4) return last ? "hwcn" : "nhwc";
  if (shape.size() == 2) {
    const bool flattened = options.vectors || has_patch_size({shape[last ? 0 : 1]}, patch);
    return !flattened ? "hw" : last ? "dn" : "nd";
  }
  const int first = last ? 0 : 1;
  const bool patches = shape[2] == 3
                           ? shape[1] == 3 && patch.width == 3 && !last
                           : shape[first] == patch.height && shape[first + 1] == patch.width;
  if (!patches && (shape[2] == 3 || shape[2] == 1)) return "hwc";
  return last ? "hwn" : "nhw";
}

Layout layout_of(const Array& array, const ReadOptions& options, const ArrayHints& hints) {
  if (options.layout != "auto") return options.layout;
  if (options.as_version_1) return layout_of_version_1(array, options);
  if (array.shape.size() == 2) return layout_of_two_axes(array, options, hints);
  if (array.shape.size() == 3) return layout_of_three_axes(array, options, hints);
  return layout_of_four_axes(array);
}

}  // namespace

const std::vector<std::string>& array_layouts() {
  static const std::vector<std::string> layouts{"hw",   "hwc",  "chw", "nhw", "hwn", "nhwc",
                                                "nchw", "hwcn", "nd",  "dn",  "nnd", "dnn"};
  return layouts;
}

const std::vector<std::string>& item_orders() {
  static const std::vector<std::string> orders{"auto", "hwc", "chw", "cwh"};
  return orders;
}

std::string_view explain_layouts(int axes) {
  constexpr std::array kExplanations = {
      "hw for one image, to nd for an item in each row, or to dn for one in each column",
      "nhw or hwn for grey images counted first or last, or to hwc or chw for one in colour",
      "nhwc, nchw or hwcn, where n counts the images and c is colour"};
  return kExplanations.at(axes - 2);
}

std::optional<ImageAxes> image_axes(const Array& array, const ReadOptions& options,
                                    const ArrayHints& hints) {
  ImageAxes result{std::string(layout_of(array, options, hints))};
  if (result.layout.empty()) return std::nullopt;
  const std::vector<Axis> axes = axes_of(array);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const char letter = result.layout[i];
    if (letter == 'h') result.rows = axes[i];
    if (letter == 'w') result.columns = axes[i];
    if (letter == 'c') result.colours = axes[i];
    if (letter == 'n') {
      // Two neighbouring axes of items make one.
      const bool second = i > 0 && result.layout[i - 1] == 'n';
      result.items = {result.items.size * axes[i].size,
                      second ? std::min(result.items.step, axes[i].step) : axes[i].step};
    }
    if (letter == 'd') {
      const FlatItem item = fold_item(array, axes[i], options);
      result.rows = item.rows;
      result.columns = item.columns;
      result.colours = item.colours;
    }
  }
  return result;
}

}  // namespace patchscope
