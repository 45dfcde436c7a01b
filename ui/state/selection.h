#pragma once

namespace patchscope {

/// What the user has picked, shared by every page. An index of −1 means nothing; any other filter
/// or group exists in the model that is shown.
struct Selection {
  /// Which was picked last, and so fills the inspector.
  enum class Focus { none, filter, group };

  Focus focus = Focus::none;
  int bank = 0;  ///< Into Model::banks().
  int filter = -1;
  int grouping = 0;  ///< Into Model::groupings().
  int group = -1;
  int patch = -1;  ///< Counts the held-out patches first, then RunPatches::training.

  bool operator==(const Selection&) const = default;
};

}  // namespace patchscope
