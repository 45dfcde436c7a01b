#include "core/experiment/undo_history.h"

namespace patchscope {
namespace {

constexpr std::chrono::milliseconds kLongestPauseInGesture{700};

}  // namespace

void UndoHistory::push(SettingsEdit edit, bool merges) {
  const auto now = std::chrono::steady_clock::now();
  edits_.resize(done_);
  if (merges && now < merges_until_ && edits_.back().description == edit.description) {
    edits_.back().after = std::move(edit.after);
  } else {
    edits_.push_back(std::move(edit));
  }
  const bool cancels_out = edits_.back().after == edits_.back().before;
  if (cancels_out) edits_.pop_back();
  done_ = edits_.size();
  merges_until_ = merges && !cancels_out ? now + kLongestPauseInGesture : now;
}

SettingsEdit UndoHistory::undo() {
  merges_until_ = {};
  return edits_.at(--done_);
}

SettingsEdit UndoHistory::redo(SnapshotPtr moment) {
  edits_.at(done_).moment = std::move(moment);
  return edits_[done_++];
}

void UndoHistory::forget_moments() {
  for (SettingsEdit& edit : edits_) edit.moment = nullptr;
}

}  // namespace patchscope
