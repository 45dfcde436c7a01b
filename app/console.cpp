#include "app/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "core/base/quantities.h"

namespace patchscope {
namespace {

constexpr int kBarCells = 20;

// A closed pipe or a full log must not end the job, and fmt::print would throw.
void print_error(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    // U+0080 to U+009F are controls too.
    const bool wide = byte == 0xC2 && i + 1 < text.size() && (text[i + 1] & 0xE0) == 0x80;
    const bool control = wide || byte == 0x7F || (byte < ' ' && byte != '\n' && byte != '\t');
    safe += control ? '?' : text[i];
    if (wide) ++i;
  }
  return safe;
}

Console::Console(std::stop_token stop) : stop_(std::move(stop)), terminal_(isatty(STDERR_FILENO)) {}

Console::~Console() { erase_bar(); }

Progress Console::progress(std::string label) {
  const std::lock_guard lock(mutex_);
  erase_bar();
  label_ = std::move(label);
  started_ = drawn_ = Clock::now();
  return {stop_, [this](double share) { show(share); }};
}

void Console::show(double share, std::string_view detail) {
  using std::chrono::milliseconds;
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (now - drawn_ < milliseconds(terminal_ ? 100 : 10'000)) return;
  drawn_ = now;

  share = std::clamp(share, 0.0, 1.0);
  const double elapsed = std::chrono::duration<double>(now - started_).count();
  const std::string left = share > 0 ? duration_text(elapsed * (1 - share) / share) : "?";
  const std::string line = fmt::format("{} [{:<{}}] {:3.0f}% {} left  {}", label_,
                                       std::string(std::lround(share * kBarCells), '#'), kBarCells,
                                       100 * share, left, detail);
  // Wrapping is off while the bar is drawn, or a narrow terminal would scroll.
  print_error(terminal_ ? "\r\x1b[?7l" + line + "\x1b[K\x1b[?7h" : line + "\n");
  bar_shown_ = terminal_;
}

void Console::note(std::string_view message) {
  const std::lock_guard lock(mutex_);
  erase_bar();
  print_error(printable(message) + "\n");
}

void Console::clear() {
  const std::lock_guard lock(mutex_);
  erase_bar();
}

void Console::erase_bar() {
  if (bar_shown_) print_error("\r\x1b[K");
  bar_shown_ = false;
}

}  // namespace patchscope
