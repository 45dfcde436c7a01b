#pragma once

#include <stop_token>

namespace patchscope {

/// Turns SIGINT and SIGTERM into a request to stop. Call it once.
std::stop_token stop_on_signals();

}  // namespace patchscope
