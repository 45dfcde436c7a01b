#include "app/signals.h"

#include <semaphore.h>

#include <atomic>
#include <csignal>
#include <thread>

namespace patchscope {
namespace {

sem_t signalled;
std::atomic<int> last_signal = SIGINT;

}  // namespace

// A handler may do little more than post a semaphore. Waiting for blocked signals instead would
// miss those that go to threads which libraries start before main.
std::stop_token stop_on_signals() {
  sem_init(&signalled, 0, 0);
  struct sigaction action {};
  action.sa_handler = [](int signal) {
    last_signal = signal;
    sem_post(&signalled);
  };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // Past a quota on file size, a write then fails and is reported.
  std::signal(SIGXFSZ, SIG_IGN);

  const std::stop_source source;
  std::thread([source] {
    while (sem_wait(&signalled) != 0) continue;
    source.request_stop();
  }).detach();
  return source.get_token();
}

int signal_exit_status() { return 128 + last_signal; }

}  // namespace patchscope
