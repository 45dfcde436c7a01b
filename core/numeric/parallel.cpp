#include "core/numeric/parallel.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <exception>

#include "core/base/cgroup.h"

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace patchscope {
namespace {

std::atomic<int> process_threads = 0;
thread_local int thread_limit = 0;

/// Denormal arithmetic is many times slower, and tiny gradients produce it all the time.
class FlushDenormals {
#ifdef __SSE__
 public:
  FlushDenormals() { _mm_setcsr(previous_ | kFlushToZero | kDenormalsAreZero); }
  ~FlushDenormals() { _mm_setcsr(previous_); }

 private:
  static constexpr unsigned kFlushToZero = 0x8000;
  static constexpr unsigned kDenormalsAreZero = 0x40;
  unsigned previous_ = _mm_getcsr();
#endif
};

int count_allowed_cpus() {
  const double allowed = std::min<double>(omp_get_num_procs(), std::ceil(cgroup_limits().cpus));
  // Not omp_get_max_threads(), which the matrix products lower for their own thread.
  const char* asked = std::getenv("OMP_NUM_THREADS");
  const long threads = asked != nullptr ? std::strtol(asked, nullptr, 10) : 0;
  return static_cast<int>(threads > 0 ? std::min<double>(allowed, threads) : allowed);
}

}  // namespace

void set_thread_count(int count) { process_threads = count; }

int thread_count() {
  static const int allowed_cpus = count_allowed_cpus();
  const int count = process_threads > 0 ? process_threads.load() : allowed_cpus;
  return thread_limit > 0 ? std::min(count, thread_limit) : count;
}

ThreadLimit::ThreadLimit(int count) : previous_(thread_limit) {
  thread_limit = previous_ > 0 ? std::min(previous_, count) : count;
}

ThreadLimit::~ThreadLimit() { thread_limit = previous_; }

void parallel_for(int count, const std::function<void(int, int)>& body) {
  std::atomic<int> next = 0;
  std::atomic_flag failed;
  std::exception_ptr failure;
  const auto work = [&](int worker) {
    const ThreadLimit alone(1);
    [[maybe_unused]] const FlushDenormals flush;
    try {
      for (int index = next++; index < count; index = next++) body(index, worker);
    } catch (...) {
      next = count;
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  };
  if (const int workers = thread_count(); workers > 1 && count > 1) {
#pragma omp parallel num_threads(workers)
    work(omp_get_thread_num());
  } else {
    work(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace patchscope
