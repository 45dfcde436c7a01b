#pragma once

#include <stop_token>

namespace patchscope {

/// Turns SIGINT, SIGTERM and SIGHUP into a request to stop. A later SIGINT ends the process at
/// once. Call it once.
std::stop_token stop_on_signals();

/// 128 plus the signal that came, as shells have it.
int signal_exit_status();

}  // namespace patchscope
