#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/experiment/pooling/conditions.h"
#include "core/experiment/study/study.h"

// The part of study.h that turns factors into conditions.

namespace patchscope {
namespace {

constexpr std::size_t kLongestStem = 100;

std::vector<std::string> comma_separated(const std::string& text) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == ',') {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  for (std::string& part : parts) {
    part.erase(0, part.find_first_not_of(' '));
    part.erase(part.find_last_not_of(' ') + 1);
  }
  return parts;
}

std::filesystem::path whole_path(const std::filesystem::path& path) {
  const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
  return whole.has_filename() ? whole : whole.parent_path();
}

DataPaths whole_paths(DataPaths data) {
  for (auto* paths : {&data.train, &data.test}) {
    for (std::filesystem::path& path : *paths) {
      if (std::error_code unreadable; !exists(path, unreadable)) {
        throw InputError(fmt::format("There is no file or folder {}.", path.string()));
      }
      path = whole_path(path);
    }
  }
  return data;
}

/// The end of the path, as much of it as tells it from the factor's other values.
std::string distinct_name(const std::filesystem::path& path, const Factor& factor) {
  std::filesystem::path start = path.parent_path();
  const auto is_namesake = [&](const std::string& value) {
    const std::filesystem::path other = whole_path(value);
    return other != path && other.string().ends_with("/" + path.lexically_relative(start).string());
  };
  while (start.has_relative_path() && std::ranges::any_of(factor.values, is_namesake)) {
    start = start.parent_path();
  }
  return path.lexically_relative(start);
}

std::string value_name(const Factor& factor, const Value& value) {
  return factor.key == kDataFactor ? distinct_name(to_text(value), factor)
                                   : setting_text(factor.key, value);
}

/// Safe in any shell and on any file system, and not among `taken`.
std::string unused_stem(const std::string& name, std::set<std::string>& taken) {
  std::string stem;
  for (const char letter : lower_case(name)) {
    const bool plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    if (plain || (letter == '.' && !stem.empty())) {
      stem += letter;
    } else if (!stem.empty() && stem.back() != '-' && stem.back() != '_') {
      stem += letter == ',' ? '_' : '-';
    }
  }
  stem = stem.empty() ? "run" : stem.substr(0, kLongestStem);
  std::string unused = stem;
  for (int number = 2; !taken.insert(unused).second; ++number) {
    unused = fmt::format("{}-{}", stem, number);
  }
  return unused;
}

/// `combination` counts through the values, with the last factor's changing fastest.
StudyCondition make_condition(std::vector<Layer> layers, DataPaths data,
                              const std::vector<Factor>& factors, int combination) {
  Layer chosen;
  for (int i = std::ssize(factors) - 1; i >= 0; --i) {
    const Factor& factor = factors[i];
    const std::string& value = factor.values[combination % factor.values.size()];
    combination /= std::ssize(factor.values);
    if (factor.key == kDataFactor) {
      data.train = {value};
    } else {
      chosen.values.set(factor.key, value);
    }
  }
  layers.push_back(std::move(chosen));
  StudyCondition condition{.settings = resolve(layers), .data = whole_paths(std::move(data))};
  std::vector<std::string> names;
  for (const Factor& factor : factors) {
    const Value value = factor.key == kDataFactor ? condition.data.train.front().string()
                                                  : condition.settings.at(factor.key);
    condition.varied.set(factor.key, value);
    names.push_back(value_name(factor, value));
  }
  condition.name = fmt::format("{}", fmt::join(names, ", "));
  return condition;
}

int count_conditions(const std::vector<Factor>& factors, int seeds) {
  int count = 1;
  for (const Factor& factor : factors) {
    if (factor.key == "train.seed") {
      throw InputError("Every condition is run with each seed, so give the number of seeds.");
    }
    if (factor.values.empty() || std::ranges::count(factor.values, "") > 0) {
      throw InputError(fmt::format("A value of {} is missing.", factor.key));
    }
    if (std::ranges::count(factors, factor.key, &Factor::key) > 1) {
      throw InputError(fmt::format("{} is varied twice.", factor.key));
    }
    count = std::min<std::size_t>(count * factor.values.size(), kMostStudyRuns + 1);
  }
  if (seeds < 1 || 1.0 * count * seeds > kMostStudyRuns) {
    throw InputError(fmt::format("A study holds from 1 to {} runs.", kMostStudyRuns));
  }
  return count;
}

}  // namespace

std::vector<Factor> parse_factors(const std::vector<std::string>& assignments) {
  std::vector<Factor> factors;
  for (const std::string& assignment : assignments) {
    if (assignment.find('=') == std::string::npos) {
      throw InputError(fmt::format(
          "\"{}\" should be KEY=A,B,C, such as model.size=50,100 or data=woods,city.", assignment));
    }
    const auto [key, value] = *assignment_layer({assignment}).values.values.begin();
    auto factor = std::ranges::find(factors, key, &Factor::key);
    if (factor == factors.end()) factor = factors.insert(factor, {key});
    const std::string text = to_text(value);
    // A path may hold commas itself.
    if (std::error_code unreadable;
        key == kDataFactor && std::filesystem::exists(text, unreadable)) {
      factor->values.push_back(text);
    } else {
      std::ranges::copy(comma_separated(text), std::back_inserter(factor->values));
    }
  }
  return factors;
}

Study design_study(const std::vector<Layer>& layers, const DataPaths& data,
                   const std::vector<Factor>& factors, int seeds, const std::string& name) {
  Study study{.seeds = seeds};
  for (const Factor& factor : factors) study.keys.push_back(factor.key);
  std::set<std::string> stems;
  for (int i = 0, count = count_conditions(factors, seeds); i < count; ++i) {
    StudyCondition condition = make_condition(layers, data, factors, i);
    if (std::ranges::count(study.conditions, condition.varied, &StudyCondition::varied) > 0) {
      throw InputError(fmt::format("The study would have \"{}\" twice.", condition.name));
    }
    if (factors.empty())
      condition.name = name.empty() ? condition.settings.text("model.kind") : name;
    condition.stem = unused_stem(condition.name, stems);
    // The last seed has to be valid too.
    with_value(condition.settings, "train.seed",
               condition.settings.integer("train.seed") + seeds - 1);
    study.conditions.push_back(std::move(condition));
  }
  return study;
}

std::vector<Trial> Study::trials() const {
  std::vector<Trial> all;
  for (int condition = 0; condition < std::ssize(conditions); ++condition) {
    const std::int64_t first = conditions[condition].settings.integer("train.seed");
    for (std::int64_t seed = first; seed < first + seeds; ++seed) {
      all.push_back({condition, seed, fmt::format("{}_seed{}", conditions[condition].stem, seed)});
    }
  }
  return all;
}

Settings Study::settings_of(const Trial& trial) const {
  return Settings(conditions.at(trial.condition).settings).set("train.seed", trial.seed);
}

}  // namespace patchscope
