#include "app/signals.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <thread>
#include <utility>

#include "core/base/file_claim.h"

namespace patchscope {
namespace {

constexpr std::chrono::milliseconds kTimeToStop{600};
constexpr std::chrono::seconds kRepeatsIgnoredFor{2};

std::atomic<bool> has_work_to_save = false;
/// The reading and the writing end of a pipe that carries a byte for each signal.
std::array<int, 2> signal_pipe;
std::atomic<int> last_signal = SIGINT;

void open_signal_pipe() {
  if (pipe(signal_pipe.data()) != 0) throw std::system_error(errno, std::generic_category());
  // If the program was started with a standard stream closed, the pipe must not take its place.
  for (int& end : signal_pipe) close(std::exchange(end, fcntl(end, F_DUPFD_CLOEXEC, 3)));
  fcntl(signal_pipe[1], F_SETFL, O_NONBLOCK);
}

void announce_signal(int signal) {
  const int interrupted_errno = errno;
  last_signal = signal;
  [[maybe_unused]] const ssize_t written = write(signal_pipe[1], "!", 1);
  errno = interrupted_errno;
}

void await_signal() {
  for (char byte = 0; read(signal_pipe[0], &byte, 1) != 1;) continue;
}

}  // namespace

// A handler may do little more than write to a pipe. Waiting for blocked signals instead would
// miss those that go to threads which libraries start before main.
std::stop_token stop_on_signals() {
  open_signal_pipe();
  struct sigaction action {};
  action.sa_handler = announce_signal;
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
