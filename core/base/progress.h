#pragma once

#include <functional>
#include <stop_token>

namespace patchscope {

/// What every slow job takes: a way to be stopped, and a way to say how far it has come.
struct Progress {
  std::stop_token stop;
  /// Receives the share done, from 0 to 1. Any thread may call it, and several may at once.
  std::function<void(double)> listener;

  /// Throws Cancelled if a stop was requested.
  void check() const;
  /// Tells the listener, then checks.
  void report(double share) const;
  /// For a stage of the job, whose 0 to 1 is this job's `from` to `to`.
  Progress part(double from, double to) const;
};

}  // namespace patchscope
