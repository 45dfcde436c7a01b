#include "core/numeric/parallel.h"

#include <omp.h>

#include <Eigen/Core>
#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <exception>

#include "core/base/cgroup.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace patchscope {
namespace {

std::atomic<int> process_threads = 0;
thread_local int thread_limit = 0;

// Eigen would otherwise start OpenMP's threads itself, whatever the count that was asked for.
[[maybe_unused]] const bool kEigenIsSerial = (Eigen::setNbThreads(1), true);

#if defined(__x86_64__)
constexpr std::uint64_t kFlushBits = _MM_FLUSH_ZERO_ON | 0x40;  // Results, and operands too.
std::uint64_t float_mode() { return _mm_getcsr(); }
void set_float_mode(std::uint64_t mode) { _mm_setcsr(mode); }
#elif defined(__aarch64__)
constexpr std::uint64_t kFlushBits = 1 << 24;  // FPCR.FZ
std::uint64_t float_mode() {
  std::uint64_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void set_float_mode(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
constexpr std::uint64_t kFlushBits = 0;
std::uint64_t float_mode() { return 0; }
void set_float_mode(std::uint64_t /*mode*/) {}
#endif

/// Denormal arithmetic is many times slower, and tiny gradients produce it all the time.
class FlushDenormals {
 public:
  FlushDenormals() { set_float_mode(previous_ | kFlushBits); }
  ~FlushDenormals() { set_float_mode(previous_); }

 private:
  std::uint64_t previous_ = float_mode();
};

int count_allowed_cpus() {
  const double allowed = std::min<double>(omp_get_num_procs(), std::ceil(cgroup_limits().cpus));
  // Not omp_get_max_threads(), which a host program may have lowered for the moment.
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
    const FlushDenormals flush;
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
