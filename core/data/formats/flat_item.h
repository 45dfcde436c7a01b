#pragma once

#include <string>

#include "core/data/formats/array_evidence.h"

namespace patchscope {

/// How an item that lies along one axis of an array folds into a picture.
struct FlatItem {
  /// `order` names the picture's axes from the slowest to the fastest, as `data.item_order` does.
  FlatItem(Axis flat, PatchShape shape, std::string_view order);

  Axis rows;
  Axis columns;
  Axis colours;
  /// Of rows and columns, the one whose neighbours lie next to each other, and the other one.
  Axis fast;
  Axis slow;
};

/// By the settings where they say, then by the patch's size, and then so that neighbours are most
/// alike. Nothing tells a picture from its transpose, so that follows the file's language.
FlatItem fold_item(const Array& array, Axis flat, const ReadOptions& options);

/// Whether numbers a whole line apart are more alike than those half a line apart, as they are in
/// a flattened picture and not along a row of pixels.
bool lines_match(const Array& array, const FlatItem& item);

}  // namespace patchscope
