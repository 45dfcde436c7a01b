#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "core/run/snapshot.h"

namespace patchscope {

/// One step to undo.
struct SettingsEdit {
  std::string description;
  Settings before;
  Settings after;
  SnapshotPtr moment;  ///< The run just before the edit. Null if it had no model yet.
};

/// The edits of a run's settings, with a place among them.
class UndoHistory {
 public:
  /// Drops what could be redone. With `merges`, quick edits of one setting, as a slider makes,
  /// become one step.
  void push(SettingsEdit edit, bool merges);

  /// Null if there is none.
  const SettingsEdit* to_undo() const { return done_ > 0 ? &edits_[done_ - 1] : nullptr; }
  const SettingsEdit* to_redo() const { return done_ < edits_.size() ? &edits_[done_] : nullptr; }
  /// These need such an edit, and return it. `moment` is the run as it is now.
  SettingsEdit undo();
  SettingsEdit redo(SnapshotPtr moment);

  /// For when the run is no longer the one that the edits were made in.
  void forget_moments();

 private:
  std::vector<SettingsEdit> edits_;
  std::size_t done_ = 0;
  std::chrono::steady_clock::time_point merges_until_;
};

}  // namespace patchscope
