#pragma once

#include <string>
#include <vector>

#include "app/options.h"
#include "core/run/applied.h"

namespace patchscope {

/// What `features`, `stack` and `classify` share: how files are read, and how features are made.
struct FeatureArguments {
  FeatureOptions options;
  int layer = 0;
  std::vector<std::string> assignments;

  /// `--keep`, `--layer` and `--per-patch` are offered only where they make sense.
  enum class Use { stack, classify, write };
  void declare(Options& declared, Use use);
  FeatureMap map(const Run& run) const;
};

/// `--set`, for the `data.*` keys that say how later files are read.
void declare_reading(Options& options, std::vector<std::string>* assignments);
/// Other `data.*` keys, bar `more_keys`, pass only with the run's own values.
Settings reading_settings(Settings settings, const std::vector<std::string>& assignments,
                          const Run& run, const std::vector<std::string_view>& more_keys = {});

}  // namespace patchscope
