#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/data/formats/array_evidence.h"

namespace patchscope {

/// The choices of `data.layout` other than "auto".
const std::vector<std::string>& array_layouts();
/// The choices of `data.item_order`.
const std::vector<std::string>& item_orders();

/// Completes "Set data.layout to …" for an array with so many axes.
std::string_view explain_layouts(int axes);

/// Where an array's images lie. An axis that it lacks has size 1.
struct ImageAxes {
  std::string layout;
  Axis items;
  Axis rows;
  Axis columns;
  Axis colours;
};

/// From the settings, or by the rules in docs/data.md; nothing if those leave it ambiguous. The
/// array has 2 to 4 axes, as many as any layout that is set.
std::optional<ImageAxes> image_axes(const Array& array, const ReadOptions& options,
                                    const ArrayHints& hints);

}  // namespace patchscope
