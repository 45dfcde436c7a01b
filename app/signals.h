#pragma once

#include <stop_token>

namespace patchscope {

/// Turns SIGINT, SIGTERM and SIGHUP into a request to stop. If a library's long call keeps the
/// process from heeding that, it ends within a second all the same, and leaves no file
/// half-written. Call it once.
std::stop_token stop_on_signals();

/// From now on the process has work to save when it is stopped, and gets all the time that takes.
/// Only a later SIGINT ends it at once.
void save_before_stopping();

/// 128 plus the signal that came, as shells have it.
int signal_exit_status();

}  // namespace patchscope
