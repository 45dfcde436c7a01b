#include "core/base/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/base/error.h"

namespace patchscope {
namespace {

template <typename T>
const T& typed(const Settings& settings, std::string_view key, std::string_view type) {
  const Value& value = settings.at(key);
  if (const T* found = std::get_if<T>(&value)) return *found;
  throw InputError(fmt::format("{} should be {}, not \"{}\".", key, type, to_text(value)));
}

std::optional<double> as_number(const Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

std::optional<Value> converted(const Setting& setting, const Value& value) {
  if (as_number(setting.initial)) {
    const std::optional<double> number = as_number(value);
    if (!number || !(*number >= setting.low && *number <= setting.high)) return std::nullopt;
    if (value.index() == setting.initial.index()) return value;
    if (std::holds_alternative<double>(setting.initial)) return *number;
    if (*number != std::floor(*number)) return std::nullopt;
    return static_cast<std::int64_t>(*number);
  }
  if (value.index() != setting.initial.index()) return std::nullopt;
  if (setting.choices.empty() || std::ranges::count(setting.choices, to_text(value))) return value;
  return std::nullopt;
}

}  // namespace

std::string to_text(const Value& value) {
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

const Value& Settings::at(std::string_view key) const {
  const auto found = values.find(key);
  if (found == values.end()) throw InputError(fmt::format("{} is missing.", key));
  return found->second;
}

bool Settings::flag(std::string_view key) const { return typed<bool>(*this, key, "true or false"); }

std::int64_t Settings::integer(std::string_view key) const {
  return typed<std::int64_t>(*this, key, "a whole number");
}

double Settings::number(std::string_view key) const {
  if (const std::optional<double> number = as_number(at(key))) return *number;
  return typed<double>(*this, key, "a number");
}

const std::string& Settings::text(std::string_view key) const {
  return typed<std::string>(*this, key, "text");
}

Settings& Settings::set(std::string_view key, Value value) {
  values.insert_or_assign(std::string(key), std::move(value));
  return *this;
}

std::string allowed_values(const Setting& setting) {
  if (std::holds_alternative<bool>(setting.initial)) return "true or false";
  if (std::holds_alternative<std::int64_t>(setting.initial)) {
    return fmt::format("a whole number from {:.0f} to {:.0f}", setting.low, setting.high);
  }
  if (std::holds_alternative<double>(setting.initial)) {
    return fmt::format("a number from {} to {}", setting.low, setting.high);
  }
  if (setting.choices.empty()) return "text";
  return fmt::format("one of {}", fmt::join(setting.choices, ", "));
}

Value checked(const Setting& setting, const Value& value) {
  if (std::optional<Value> result = converted(setting, value)) return *result;
  throw InputError(fmt::format("{} should be {}, not \"{}\".", setting.key, allowed_values(setting),
                               to_text(value)));
}

Settings default_settings(const std::vector<Setting>& declarations) {
  Settings settings;
  for (const Setting& setting : declarations) settings.set(setting.key, setting.initial);
  return settings;
}

}  // namespace patchscope
