#pragma once

#include <stdexcept>

namespace patchscope {

/// The user's files or settings are at fault. The message names the cause and what to do next.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Learning left the range of finite numbers. The message says where.
class Diverged : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A job stopped because its stop token asked it to.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("Cancelled.") {}
};

}  // namespace patchscope
