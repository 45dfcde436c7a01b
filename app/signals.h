#pragma once

#include <stop_token>

namespace patchscope {

/// Turns SIGINT and SIGTERM into a request to stop. Call it once.
std::stop_token stop_on_signals();

/// 128 plus the signal that came, as shells have it.
int signal_exit_status();

}  // namespace patchscope
