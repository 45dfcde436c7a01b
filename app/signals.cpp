#include "app/signals.h"

#include <semaphore.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "core/base/file_claim.h"

namespace patchscope {
namespace {

constexpr std::chrono::milliseconds kTimeToStop{600};
constexpr std::chrono::seconds kRepeatsIgnoredFor{2};

std::atomic<bool> has_work_to_save = false;
sem_t signalled;
std::atomic<int> last_signal = SIGINT;

void await_signal() {
  while (sem_wait(&signalled) != 0) continue;
}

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
  // Under nohup, a hang-up must stay ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  // These come from writes, which then fail and are reported. Ctrl+C on `train | tee` closes the
  // pipe before the run is saved.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  const std::stop_source source;
  std::thread([source] {
    await_signal();
    source.request_stop();
    // A user who insists is obeyed, but `timeout` and schedulers send one signal twice at once.
    const auto patient_until = std::chrono::steady_clock::now() + kRepeatsIgnoredFor;
    std::this_thread::sleep_for(kTimeToStop);
    if (!has_work_to_save) {
      FileClaim::abandon_all();
      std::fputs("\npatchscope: stopped.\n", stderr);
      std::_Exit(signal_exit_status());
    }
    do {
      await_signal();
    } while (last_signal != SIGINT || std::chrono::steady_clock::now() < patient_until);
    std::_Exit(signal_exit_status());
  }).detach();
  return source.get_token();
}

void save_before_stopping() { has_work_to_save = true; }

int signal_exit_status() { return 128 + last_signal; }

}  // namespace patchscope
