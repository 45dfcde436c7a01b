#pragma once

#include <memory>
#include <nlohmann/json.hpp>
#include <string>

#include "app/console.h"
#include "app/options.h"

namespace patchscope {

using Json = nlohmann::ordered_json;

/// What a subcommand found. One of the two goes to standard output, as `--json` decides.
struct Report {
  Json json = Json::object();
  std::string text;     ///< Whole lines.
  int exit_status = 0;  ///< For work that failed in part, and still has something to report.
};

/// A subcommand, in a file of its own, as app/commands/sample.cpp shows. `--threads`, `--json`,
/// signals and exit codes are handled around it: InputError exits with 2, Cancelled with 130, and
/// any other exception with 1.
class Command {
 public:
  virtual ~Command() = default;
  /// Binds the options to members, which hold their values by the time run() is called.
  virtual void declare(Options& options) = 0;
  virtual Report run(Console& console) = 0;
};

bool enrol_command(const char* name, const char* summary,
                   std::unique_ptr<Command> (*make)()) noexcept;

/// Adds a subcommand to the program: `const bool kEnrolled = enrol<Sample>("sample", "Draw…");`
template <typename T>
bool enrol(const char* name, const char* summary) noexcept {
  return enrol_command(name, summary,
                       []() -> std::unique_ptr<Command> { return std::make_unique<T>(); });
}

}  // namespace patchscope
