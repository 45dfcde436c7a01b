#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/options.h"
#include "core/base/settings.h"

namespace patchscope {

/// `--preset`, `--config` and `--set`, each of which overrides the one before.
struct SettingsOptions {
  std::string preset;
  std::filesystem::path config;
  std::vector<std::string> assignments;

  void declare(Options& options);
  Settings resolved() const;
};

}  // namespace patchscope
