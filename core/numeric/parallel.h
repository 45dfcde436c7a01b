#pragma once

#include <functional>

namespace patchscope {

/// The default for every thread of the process. 0 means all the CPUs that it may run on, within
/// its control group's quota and OMP_NUM_THREADS.
void set_thread_count(int count);

/// How many workers a parallel_for started here would use. Inside one, it is 1.
int thread_count();

/// Lowers the thread count for the calling thread while it lives. Side jobs use it.
class ThreadLimit {
 public:
  explicit ThreadLimit(int count);
  ~ThreadLimit();
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;

 private:
  int previous_;
};

/// Calls body(index, worker) for each index below `count`, with denormals flushed to zero.
/// `worker` is below thread_count() and picks scratch space; results must depend on `index` alone.
/// After an exception the remaining indices are skipped, and the caller gets the exception.
void parallel_for(int count, const std::function<void(int index, int worker)>& body);

}  // namespace patchscope
