#pragma once

#include <string>
#include <vector>

#include "app/options.h"
#include "core/run/applied.h"

namespace patchscope {

/// What `features`, `stack` and `classify` share: how files are read, and how features are made.
class FeatureArguments {
 public:
  /// `--keep`, `--layer` and `--per-patch` are offered only where they make sense.
  enum class Use { stack, classify, write };
  void declare(Options& declared, Use use);
  /// The run's own `features.*` settings, under the options that were given.
  FeatureMap map(const Run& run) const;

 private:
  bool mean_ = false;
  bool mode_ = false;
  bool variational_ = false;
  bool rectified_ = false;
  // A negative number or an empty text was not given.
  double sigma_ = -1;
  double threshold_ = -1;
  int stride_ = -1;
  int pool_ = -1;
  std::string pooling_;
  std::string scaling_;
  bool per_patch_ = false;
  int layer_ = 0;
  std::vector<std::string> assignments_;
};

/// `--set`, for the `data.*` keys that say how later files are read.
void declare_reading(Options& options, std::vector<std::string>* assignments);
/// Other `data.*` keys, bar `more_keys`, pass only with the run's own values.
Settings reading_settings(Settings settings, const std::vector<std::string>& assignments,
                          const Run& run, const std::vector<std::string_view>& more_keys = {});

}  // namespace patchscope
