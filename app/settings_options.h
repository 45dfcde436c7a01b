#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/options.h"
#include "core/config/schema.h"

namespace patchscope {

/// `--preset`, `--config` and `--set`, each of which overrides the one before.
struct SettingsOptions {
  std::string preset;
  std::filesystem::path config;
  std::vector<std::string> assignments;
  std::filesystem::path preprocess_from;

  std::vector<Option> declare(Options& options);
  /// For a subcommand that loads data. That run's preprocessing overrides the preset's.
  Option declare_preprocess_from(Options& options);
  std::vector<Layer> layers() const;
  Settings resolved() const { return resolve(layers()); }
};

}  // namespace patchscope
