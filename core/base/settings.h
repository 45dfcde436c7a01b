#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace patchscope {

using Value = std::variant<bool, std::int64_t, double, std::string>;

/// As a user would type it, whatever the locale. Numbers read back exactly.
std::string to_text(const Value& value);

/// Values by key. Reading a missing key, or one of another type, throws InputError.
struct Settings {
  std::map<std::string, Value, std::less<>> values;

  bool contains(std::string_view key) const { return values.contains(key); }
  const Value& at(std::string_view key) const;
  bool flag(std::string_view key) const;
  std::int64_t integer(std::string_view key) const;
  /// Reads a whole number too.
  double number(std::string_view key) const;
  const std::string& text(std::string_view key) const;

  Settings& set(std::string_view key, Value value);
  bool operator==(const Settings&) const = default;
};

/// Where a setting stands in the window and in the reference page.
enum class Section { data, model, prior, learning };

/// The one declaration of a setting. The form, `--set`, TOML, the run file and the reference page
/// all derive from it.
struct Setting {
  std::string key;
  std::string label;
  std::string symbol;
  Value initial;   ///< The default, which also fixes the type.
  double low = 0;  ///< Numbers lie in [low, high].
  double high = 0;
  bool logarithmic = false;          ///< How a slider should move.
  std::vector<std::string> choices;  ///< For text; empty allows any.
  std::string help;
  Section section = Section::model;
  bool live = false;      ///< May change between two steps of a run.
  bool advanced = false;  ///< Folded away in the window.
  /// Whether it has any effect, given the others. Null means always.
  bool (*applies)(const Settings&) = nullptr;
  /// What a run file without this key means, if that is not the default: the value that describes
  /// the runs saved before the key existed.
  std::optional<Value> if_absent;
};

/// `value` in the setting's own type. Throws InputError, naming the key and what it allows.
Value checked(const Setting& setting, const Value& value);

/// "a number from 0.01 to 10", "one of a, b", and so on.
std::string allowed_values(const Setting& setting);

Settings default_settings(const std::vector<Setting>& declarations);

}  // namespace patchscope
