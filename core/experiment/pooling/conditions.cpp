#include "core/experiment/pooling/conditions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/config/schema.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// Runs that were stopped by hand or by the clock never have quite the same length.
constexpr double kAlikeLengths = 0.05;

bool alike(double a, double b) { return std::abs(a - b) <= kAlikeLengths * std::max(a, b); }

bool same_budget(const Run& a, const Run& b) {
  const auto planned = [](const Run& run) {
    const bool has_end = !run.plans.empty() && !run.plans.back().open_ended();
    return has_end ? run.plans.back().end : run.latest->iteration;
  };
  const auto timed = [](const Run& run) {
    return std::ranges::any_of(run.plans, [](const Plan& plan) { return plan.deadline > 0; });
  };
  if (timed(a) && timed(b)) return alike(a.latest->seconds, b.latest->seconds);
  return alike(planned(a), planned(b));
}

/// Up to rounding, since seeds may have run on different CPUs.
bool same_whitening(const Run& a, const Run& b) {
  constexpr double kRounding = 1e-3;
  const double size = norm(a.preprocess->whiten.values());
  return std::abs(size - norm(b.preprocess->whiten.values())) <= kRounding * size;
}

bool same_change(const Change& a, const Change& b) {
  return a.iteration == b.iteration && a.key == b.key && a.to == b.to;
}

std::string last_name(const std::filesystem::path& path) {
  const std::filesystem::path plain = path.lexically_normal();
  return (plain.has_filename() ? plain : plain.parent_path()).filename();
}

std::string data_text(const Run& run) {
  if (run.truth) return "a known model";
  if (run.patches->training_count == 0) return "unknown";
  const std::vector<std::string> paths(run.data.train.begin(), run.data.train.end());
  return paths.empty() ? "bundled photographs" : fmt::format("{}", fmt::join(paths, ", "));
}

/// "size 50" from "size 50, seed 0" and "size 50, seed 1". Otherwise the first run's name.
std::string shared_name(const std::vector<Run>& runs) {
  std::string name = runs.front().name;
  if (runs.size() == 1) return name;
  name.erase(name.find_last_not_of("0123456789") + 1);
  const auto begins_so = [&](const Run& run) { return run.name.starts_with(name); };
  if (!std::ranges::all_of(runs, begins_so)) return runs.front().name;
  const auto trim = [&name] { name.erase(name.find_last_not_of(" ,_-") + 1); };
  trim();
  if (name.ends_with("seed")) name.resize(name.size() - 4);
  trim();
  return name.empty() ? runs.front().name : name;
}

/// Not if it merely stands at the default of each kind that has it.
bool differs(const std::vector<Condition>& conditions, const std::string& key) {
  std::set<Value> values;
  bool chosen = false;
  for (const Condition& condition : conditions) {
    const Run& run = condition.runs.front();
    if (!run.settings().contains(key)) continue;
    values.insert(run.settings().at(key));
    chosen = chosen || run.settings().at(key) != declaration(run.model().kind(), key).initial;
  }
  return values.size() > 1 && (chosen || key == "model.kind");
}

void find_what_varies(std::vector<Condition>& conditions) {
  std::set<std::string> keys;
  std::set<std::string> data;
  for (const Condition& condition : conditions) {
    for (const auto& [key, value] : condition.runs.front().settings().values) keys.insert(key);
    data.insert(data_text(condition.runs.front()));
  }
  std::erase_if(keys, [&](const std::string& key) {
    return key == "train.seed" || !differs(conditions, key);
  });
  for (Condition& condition : conditions) {
    const Run& run = condition.runs.front();
    if (data.size() > 1) condition.varied.set("data", data_text(run));
    for (const std::string& key : keys) {
      if (run.settings().contains(key)) condition.varied.set(key, run.settings().at(key));
    }
  }
}

}  // namespace

bool are_replicates(const Run& a, const Run& b) {
  const Value& seed = a.settings().at("train.seed");
  if (seed == b.settings().at("train.seed") || a.patches->hash != b.patches->hash) return false;
  return a.settings() == Settings(b.settings()).set("train.seed", seed) &&
         std::ranges::equal(a.changes, b.changes, same_change) && same_budget(a, b) &&
         (a.preprocess == b.preprocess || same_whitening(a, b));
}

std::vector<int> condition_indices(const std::vector<Run>& runs) {
  std::vector<std::vector<const Run*>> members;
  std::vector<int> numbers;
  for (const Run& run : runs) {
    auto joined = std::ranges::find_if(members, [&](const std::vector<const Run*>& seeds) {
      return std::ranges::all_of(seeds,
                                 [&](const Run* seed) { return are_replicates(*seed, run); });
    });
    if (joined == members.end()) joined = members.emplace(joined);
    joined->push_back(&run);
    numbers.push_back(joined - members.begin());
  }
  return numbers;
}

std::vector<Condition> conditions_of(const std::vector<Run>& runs) {
  std::vector<Condition> conditions;
  for (auto run = runs.begin(); const int number : condition_indices(runs)) {
    if (number == std::ssize(conditions)) conditions.emplace_back();
    conditions[number].runs.push_back(*run++);
  }
  for (Condition& condition : conditions) condition.name = shared_name(condition.runs);
  const std::vector<Condition> named = conditions;
  for (Condition& condition : conditions) {
    if (std::ranges::count(named, condition.name, &Condition::name) > 1)
      condition.name = condition.runs.front().name;
  }
  find_what_varies(conditions);
  return conditions;
}

std::string data_name(const Run& run) {
  if (run.data.train.empty()) return data_text(run);
  const std::string name = last_name(run.data.train.front());
  return run.data.train.size() > 1 ? name + " and others" : name;
}

std::string setting_text(const std::string& key, const Value& value) {
  if (key == "data") return last_name(to_text(value));
  if (key == "model.kind" || key == "model.prior") return to_text(value);
  return (key == "data.seed" ? "data seed" : key.substr(key.find('.') + 1)) + " " + to_text(value);
}

bool varies_by_number(const Condition& condition, const std::string& key) {
  if (!condition.varied.contains(key)) return false;
  const Value& value = condition.varied.at(key);
  return std::holds_alternative<double>(value) || std::holds_alternative<std::int64_t>(value);
}

std::vector<std::string> varied_keys(const std::vector<Condition>& conditions) {
  std::set<std::string> keys;
  for (const Condition& condition : conditions) {
    for (const auto& [key, value] : condition.varied.values) keys.insert(key);
  }
  return {keys.begin(), keys.end()};
}

}  // namespace patchscope
