#pragma once

#include <string>
#include <vector>

#include "core/run/run.h"

namespace patchscope {

/// Runs that differ only in their seed. Their spread shows how much of a difference between two
/// conditions is chance.
struct Condition {
  std::string name;
  /// What sets it apart from the other conditions: settings by their keys, and the paths of its
  /// training data under "data".
  Settings varied;
  std::vector<Run> runs;
};

/// Whether two runs have the same data, settings, live changes and budget, but different seeds.
bool are_replicates(const Run& a, const Run& b);

/// For each run, the number of its condition. They are counted in the order of their first runs.
std::vector<int> condition_indices(const std::vector<Run>& runs);

/// Sorts any runs into conditions, and finds what differs between those.
std::vector<Condition> conditions_of(const std::vector<Run>& runs);

/// A short name for the run's training data: "woods" for /data/woods/.
std::string data_name(const Run& run);

/// "size 50" or "lognormal", and for the data, the end of their path.
std::string setting_text(const std::string& key, const Value& value);
bool varies_by_number(const Condition& condition, const std::string& key);

/// Every key that any of the conditions varies.
std::vector<std::string> varied_keys(const std::vector<Condition>& conditions);

}  // namespace patchscope
