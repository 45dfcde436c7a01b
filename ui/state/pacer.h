#pragma once

#include <utility>

#include "ui/state/document.h"

namespace patchscope {

/// Keeps a slow result in step with the moment that a document shows. While the run trains it takes
/// only `duty` of one core; otherwise it answers as fast as it can.
class Pacer {
 public:
  explicit Pacer(double duty) : duty_(duty) {}

  /// Call it on every refresh. `work` and `done` are as in Job, and are ignored if nothing changed.
  template <typename Work, typename Done>
  void update(const Document& document, Work work, Done done) {
    const bool live = document.training() && !document.rewound();
    job_.set_duty(live ? duty_ : 1);
    const SnapshotPtr previous = std::exchange(asked_, document.shown());
    if (previous == asked_) return;
    const bool steered = previous && previous->settings != asked_->settings;
    if (!previous || (steered && !live && !document.rewound())) {
      job_.start(std::move(work), std::move(done));
    } else {
      job_.keep_up(std::move(work), std::move(done));
    }
  }

  /// Has the next update() begin at once, as when the user asks for something else.
  void invalidate() { asked_ = nullptr; }
  Job* job() { return &job_; }

 private:
  Job job_;
  SnapshotPtr asked_;
  double duty_;
};

}  // namespace patchscope
