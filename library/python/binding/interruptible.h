#pragma once

#include <atomic>
#include <future>
#include <thread>

#include "core/base/progress.h"
#include "library/python/binding/binding.h"

namespace patchscope::python {

/// Returns `work(progress)`, which runs on a thread of its own and must not touch Python. The
/// calling thread releases the GIL, runs Python's signal handlers, and calls `watch`, unless that
/// is None, with the fraction done. If either raises, the work is stopped first.
///
/// OpenMP's threads end with the work, so a process that forks between two calls does not hang.
template <typename Work>
auto interruptible(const py::object& watch, const Work& work) {
  constexpr std::chrono::milliseconds kWatchInterval{50};
  using Result = std::invoke_result_t<Work, Progress>;
  std::atomic<double> done = 0;
  std::packaged_task<Result(std::stop_token)> task([&](const std::stop_token& stop) {
    return work(Progress{stop, [&done](double fraction) { done = fraction; }});
  });
  std::future<Result> result = task.get_future();
  const py::gil_scoped_release release;
  const std::jthread worker(std::move(task));
  while (result.wait_for(kWatchInterval) != std::future_status::ready) {
    const py::gil_scoped_acquire acquire;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    if (!watch.is_none()) watch(done.load());
  }
  return result.get();
}

}  // namespace patchscope::python
