#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/command.h"

namespace patchscope {

/// What the user asked for.
struct Invocation {
  std::optional<int> exit_status;  ///< Set if parsing was the whole job: help, or a mistake.
  Command* command = nullptr;      ///< Null for the window.
  int threads = 0;
  bool json = false;
  /// The paths that the command was given to read, and to write.
  std::vector<std::filesystem::path> inputs;
  std::vector<std::filesystem::path> outputs;

  bool demo = false;
  std::string preset;
  std::vector<std::filesystem::path> paths;
};

/// The command lives until the program ends.
Invocation parse_command_line(int argc, char** argv);

}  // namespace patchscope
