#pragma once

#include <chrono>
#include <mutex>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/base/progress.h"

namespace patchscope {

/// File names and run names may hold anything, and must not steer the terminal. Control characters
/// other than newline and tab become question marks.
std::string printable(std::string_view text);

/// Standard error: messages, and a progress bar with the time left. On a terminal the bar redraws
/// in place; a log gets a line every ten seconds. Any thread may use it.
class Console {
 public:
  explicit Console(std::stop_token stop);
  ~Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  /// Set by SIGINT or SIGTERM.
  const std::stop_token& stop() const { return stop_; }
  /// Starts a bar, for the job that is given the result.
  Progress progress(std::string label);
  /// Moves the bar. `detail` follows it.
  void show(double share, std::string_view detail = {});
  void note(std::string_view message);
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  void erase_bar();

  std::stop_token stop_;
  bool terminal_;
  std::mutex mutex_;
  std::string label_;
  Clock::time_point started_;
  Clock::time_point drawn_;
  bool bar_shown_ = false;
};

}  // namespace patchscope
