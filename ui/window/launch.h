#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

namespace patchscope {

/// What the command line asks the window to open. With nothing, it shows the start page.
struct Launch {
  bool demo = false;                         ///< Train on the bundled photographs.
  std::string preset;                        ///< For the demo or the data; empty for the default.
  std::vector<std::filesystem::path> paths;  ///< Run files, or data to train on.
  std::stop_token stop;                      ///< Asks the window to keep unsaved work and close.
};

/// Shows the window, and returns the exit status once it closes. Throws InputError if there is no
/// display.
int launch_window(int& argc, char** argv, const Launch& launch);

}  // namespace patchscope
