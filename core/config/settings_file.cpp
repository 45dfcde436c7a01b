#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "core/base/error.h"
#include "core/config/preset_files.h"
#include "core/config/schema.h"

// The part of schema.h that deals in TOML: settings files, and the presets, which are such files.

namespace patchscope {
namespace {

constexpr std::size_t kMostSettingsBytes = 1 << 20;

void flatten(const toml::table& table, const std::string& prefix, Layer& layer) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (const toml::table* inner = node.as_table()) {
      flatten(*inner, key + ".", layer);
      continue;
    }
    const auto line = node.source().begin.line;
    const auto refuse = [&](std::string_view problem) {
      throw InputError(fmt::format("In {}, line {}: {} {}.", layer.origin, line, key, problem));
    };
    if (layer.values.contains(key)) refuse("is set twice");
    node.visit([&](const auto& held) {
      using Held = decltype(held);
      if constexpr (toml::is_string<Held> || toml::is_number<Held> || toml::is_boolean<Held>) {
        layer.values.set(key, held.get());
      } else {
        refuse("should be one number, a quoted text, true or false");
      }
    });
  }
}

Layer toml_layer(std::string_view text, std::string origin) {
  Layer layer{std::move(origin)};
  try {
    flatten(toml::parse(text), "", layer);
  } catch (const toml::parse_error& error) {
    throw InputError(
        fmt::format("In {}, line {}: {}. A settings file is TOML in UTF-8, with lines such as "
                    "model.sigma = 0.1 and model.kind = \"mcrbm\".",
                    layer.origin, error.source().begin.line, error.description()));
  }
  return layer;
}

std::string toml_value(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    std::ostringstream quoted;
    quoted << toml::toml_formatter(toml::value(*text), toml::format_flags::allow_unicode_strings);
    return quoted.str();
  }
  std::string text = to_text(value);
  if (std::holds_alternative<double>(value) && text.find_first_of(".e") == text.npos) text += ".0";
  return text;
}

}  // namespace

const std::vector<Preset>& presets() {
  static const std::vector<Preset> all = [] {
    std::vector<Preset> read;
    for (const auto& [name, text] : preset_files()) {
      // The first line is a comment: "# Title: what the preset is for."
      const std::string comment(text.substr(2, text.find('\n') - 2));
      const std::size_t colon = comment.find(": ");
      const bool titled = colon != std::string::npos;
      read.push_back({name, titled ? comment.substr(0, colon) : name,
                      titled ? comment.substr(colon + 2) : comment,
                      toml_layer(text, "preset " + name).values});
    }
    return read;
  }();
  return all;
}

Layer preset_layer(std::string_view name) {
  if (name.empty()) return {};
  std::vector<std::string> names;
  for (const Preset& preset : presets()) {
    if (preset.name == name) return {"preset " + preset.name, preset.values};
    names.push_back(preset.name);
  }
  throw InputError(
      fmt::format("There is no preset \"{}\". The presets are {}.", name, fmt::join(names, ", ")));
}

Settings preset_settings(std::string_view name) { return resolve({preset_layer(name)}); }

Layer read_settings_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(kMostSettingsBytes + 1, '\0');
  file.read(text.data(), std::ssize(text));
  if (!file.is_open() || file.bad()) {
    throw InputError(fmt::format("Cannot read {}: {}.", path.string(), std::strerror(errno)));
  }
  text.resize(file.gcount());
  if (text.empty()) throw InputError(fmt::format("{} is empty.", path.string()));
  if (text.size() > kMostSettingsBytes) {
    throw InputError(fmt::format("{} is over 1 MB, so it is no settings file.", path.string()));
  }
  return toml_layer(text, path.string());
}

std::string to_toml(const Settings& settings) {
  std::string text;
  std::string table;
  for (const auto& [key, value] : settings.values) {
    const std::size_t dot = key.find('.');
    if (key.substr(0, dot) != table) {
      table = key.substr(0, dot);
      text += fmt::format("{}[{}]\n", text.empty() ? "" : "\n", table);
    }
    text += fmt::format("{} = {}\n", key.substr(dot + 1), toml_value(value));
  }
  return text;
}

}  // namespace patchscope
