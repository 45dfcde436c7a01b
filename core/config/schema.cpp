#include "core/config/schema.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "core/analysis/features/feature_options.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/dataset.h"
#include "core/models/family.h"

namespace patchscope {
namespace {

Setting kind_setting(const std::string& kind) {
  Setting setting{.key = "model.kind",
                  .label = "Model",
                  .initial = kind,
                  .help = "The family of models. Each brings settings and defaults of its own."};
  for (const Family& each : families()) setting.choices.push_back(each.kind);
  return setting;
}

std::vector<Setting> declare_all(const Family& kind) {
  std::vector<Setting> all = data_settings();
  all.push_back({.key = "data.source",
                 .label = "Source",
                 .initial = "files",
                 .choices = {"files", "recovery"},
                 .help = "Cut patches from files, or draw them from a known bilinear model.",
                 .section = Section::data,
                 .advanced = true});
  all.push_back(kind_setting(kind.kind));
  for (const Setting& setting : kind.settings) {
    const auto common = std::ranges::find(all, setting.key, &Setting::key);
    (common == all.end() ? all.emplace_back() : *common) = setting;
  }
  all.push_back({.key = "train.seed",
                 .label = "Seed",
                 .initial = 0,
                 .low = 0,
                 .high = 4294967295,
                 .help = "Decides the learner's random numbers, but not the patches.",
                 .section = Section::learning,
                 .advanced = true});
  std::ranges::move(feature_settings(), std::back_inserter(all));
  return all;
}

const Setting* find_setting(std::string_view kind, std::string_view key) {
  const std::vector<Setting>& all = declarations(kind);
  const auto found = std::ranges::find(all, key, &Setting::key);
  return found == all.end() ? nullptr : &*found;
}

/// Levenshtein's.
int edit_distance(std::string_view a, std::string_view b) {
  std::vector<int> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    int diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const int replaced = diagonal + (letter != b[j - 1]);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

/// The name after the dot counts most, so that a key in the wrong table, or in none, is found.
const std::string& nearest_key(std::string_view kind, std::string_view key) {
  const std::string typed = lower_case(std::string(key.substr(0, 100)));
  const auto name = [](std::string_view whole) { return whole.substr(whole.rfind('.') + 1); };
  const auto distance = [&](const Setting& setting) {
    return 3 * edit_distance(name(typed), name(setting.key)) + edit_distance(typed, setting.key);
  };
  return std::ranges::min_element(declarations(kind), {}, distance)->key;
}

/// A whole number, a real one or a flag; otherwise the text as it is.
Value read_value(const std::string& text) {
  const std::string lower = lower_case(text);
  if (lower == "true" || lower == "false") return lower == "true";
  const char* begin = text.data() + (text.starts_with('+') ? 1 : 0);
  const char* end = text.data() + text.size();
  const auto reads_as = [&](auto& number) {
    const auto [stop, error] = std::from_chars(begin, end, number);
    return error == std::errc{} && stop == end;
  };
  if (std::int64_t whole = 0; reads_as(whole)) return whole;
  if (double real = 0; reads_as(real)) return real;
  return text;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

/// Empty if the layer names none.
std::string named_kind(const Layer& layer) {
  if (!layer.values.contains("model.kind")) return {};
  return family(lower_case(to_text(layer.values.at("model.kind")))).kind;
}

/// Whether a value still holds after a change of kind. A family may declare a `data.*` key anew,
/// and then it is that family's own.
bool carries_over(const std::string& key, const std::string& from, const std::string& to) {
  const auto is_own = [&](const std::string& kind) {
    return std::ranges::count(family(kind).settings, key, &Setting::key) > 0;
  };
  return key == "train.seed" || is_feature_key(key) ||
         (is_data_key(key) && !is_own(from) && !is_own(to));
}

/// Does `work`, and names the layer in any complaint.
template <typename Work>
void within(const Layer& layer, Work work) {
  try {
    work();
  } catch (const InputError& error) {
    if (layer.origin.empty()) throw;
    throw InputError(fmt::format("In {}: {}", layer.origin, error.what()));
  }
}

}  // namespace

const std::vector<Setting>& declarations(std::string_view kind) {
  static const auto by_kind = [] {
    std::map<std::string, std::vector<Setting>> all;
    for (const Family& each : families()) all[each.kind] = declare_all(each);
    return all;
  }();
  return by_kind.at(family(kind).kind);
}

bool is_data_key(std::string_view key) { return key.starts_with("data."); }

bool same_data_settings(const Settings& a, const Settings& b) {
  return std::ranges::all_of(a.values, [&b](const auto& entry) {
    const auto& [key, value] = entry;
    return !is_data_key(key) || (b.contains(key) && b.at(key) == value);
  });
}

const Setting& declaration(std::string_view kind, std::string_view key) {
  if (const Setting* setting = find_setting(kind, key)) return *setting;
  std::vector<std::string> owners;
  for (const Family& other : families()) {
    if (find_setting(other.kind, key)) owners.push_back(other.kind);
  }
  if (!owners.empty()) {
    throw InputError(fmt::format("{} is not a setting of model.kind = {}, but of {}.", key, kind,
                                 fmt::join(owners, ", ")));
  }
  throw InputError(
      fmt::format("There is no setting \"{}\". The nearest is {}.", key, nearest_key(kind, key)));
}

Value parsed(const Setting& setting, const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  if (text && !setting.choices.empty()) return checked(setting, lower_case(*text));
  if (std::holds_alternative<std::string>(setting.initial)) return checked(setting, to_text(value));
  if (text && std::holds_alternative<double>(setting.initial) && text->find(',') != text->npos) {
    throw InputError(fmt::format("{} should be {}, with a point for decimals, not \"{}\".",
                                 setting.key, allowed_values(setting), *text));
  }
  return checked(setting, text ? read_value(*text) : value);
}

Settings resolve(const std::vector<Layer>& layers) {
  std::string kind = families().front().kind;
  for (const Layer& layer : layers) {
    within(layer, [&] {
      if (const std::string named = named_kind(layer); !named.empty()) kind = named;
    });
  }
  Settings settings = default_settings(declarations(kind));
  for (const Layer& layer : layers) {
    const bool other_kind = !named_kind(layer).empty() && named_kind(layer) != kind;
    within(layer, [&] {
      for (const auto& [key, value] : layer.values.values) {
        if (other_kind && !carries_over(key, named_kind(layer), kind)) continue;
        settings.set(key, parsed(declaration(kind, key), value));
      }
    });
  }
  return settings;
}

Settings with_value(const Settings& settings, std::string_view key, const Value& value) {
  return resolve({{"", settings}, {"", Settings().set(key, value)}});
}

Layer assignment_layer(const std::vector<std::string>& assignments) {
  Layer layer;
  for (const std::string_view assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
      throw InputError(
          fmt::format("\"{}\" should be KEY=VALUE, such as model.size=100.", assignment));
    }
    std::string_view text = trimmed(assignment.substr(equals + 1));
    // As copied from a settings file.
    if (text.size() > 1 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'')) {
      text = text.substr(1, text.size() - 2);
    }
    layer.values.set(trimmed(assignment.substr(0, equals)), std::string(text));
  }
  return layer;
}

}  // namespace patchscope
