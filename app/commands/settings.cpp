#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/command.h"
#include "app/settings_options.h"
#include "core/config/schema.h"
#include "core/models/family.h"

namespace patchscope {
namespace {

Json json_value(const Value& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Report preset_list() {
  Report report;
  for (const Preset& preset : presets()) {
    report.json[preset.name] = preset.description;
    report.text += fmt::format("{:<18}{}\n", preset.name, preset.description);
  }
  return report;
}

/// The columns from Default to Meaning.
std::string reference_cells(const Setting& setting) {
  const std::string initial = to_text(setting.initial);
  std::string help;
  for (const char c : setting.help) help += c == '|' ? std::string("\\|") : std::string(1, c);
  return fmt::format("{} | {} | {} | {}", initial.empty() ? "" : "`" + initial + "`",
                     allowed_values(setting), setting.live ? "live" : "", help);
}

std::string common_settings_table() {
  const Family& first = families().front();
  std::string table = "| Key | Default | Allowed | Live | Meaning |\n|---|---|---|---|---|\n";
  for (const Setting& setting : declarations(first.kind)) {
    if (std::ranges::count(first.settings, setting.key, &Setting::key) > 0) continue;
    table += fmt::format("| `{}` | {} |\n", setting.key, reference_cells(setting));
    for (const Family& family : families()) {
      const auto own = std::ranges::find(family.settings, setting.key, &Setting::key);
      if (own == family.settings.end()) continue;
      table += fmt::format("| for the kind `{}` | {} |\n", family.kind, reference_cells(*own));
    }
  }
  return table;
}

/// One row for each distinct declaration of `key`. Only the first names the key.
std::string rows_by_kind(const std::string& key) {
  struct Row {
    std::string cells;
    std::vector<std::string> kinds;
  };
  std::vector<Row> rows;
  for (const Family& family : families()) {
    const auto setting = std::ranges::find(family.settings, key, &Setting::key);
    if (setting == family.settings.end()) continue;
    const std::string cells = reference_cells(*setting);
    const auto same = std::ranges::find(rows, cells, &Row::cells);
    (same == rows.end() ? rows.emplace_back(Row{cells}) : *same).kinds.push_back(family.kind);
  }
  std::string text;
  for (const auto& [cells, kinds] : rows) {
    text += fmt::format("| {} | {} | {} |\n", text.empty() ? "`" + key + "`" : "",
                        fmt::join(kinds, ", "), cells);
  }
  return text;
}

/// The families' own keys that start with `prefix`. Those that most kinds have come first.
std::string family_settings_table(std::string_view prefix) {
  std::vector<std::string> keys;
  std::map<std::string, int> kind_counts;
  for (const Family& family : families()) {
    for (const Setting& setting : family.settings) {
      if (setting.key.starts_with(prefix) && kind_counts[setting.key]++ == 0) {
        keys.push_back(setting.key);
      }
    }
  }
  std::ranges::stable_sort(keys, std::greater{}, [&](const auto& key) { return kind_counts[key]; });
  std::string table =
      "| Key | Kinds | Default | Allowed | Live | Meaning |\n|---|---|---|---|---|---|\n";
  for (const std::string& key : keys) table += rows_by_kind(key);
  return table;
}

Report reference_page() {
  std::string page = R"(# Settings

`patchscope settings --reference` writes this page. [The command line](command-line.md#settings)
shows how to give settings. A *live* setting can be changed during a run, in the window or by
`train --resume --set`.

## Presets

| Preset | For |
|---|---|
)";
  for (const Preset& preset : presets()) {
    page += fmt::format("| `{}` | {} |\n", preset.name, preset.description);
  }
  page += "\n## Every run\n\n" + common_settings_table() + R"(
## Kinds of model

The remaining keys depend on `model.kind`. Where a key's default, range or meaning differs between
kinds, the rows under it give each version. `patchscope settings --set model.kind=KIND` prints the keys
and defaults of one kind.

| Kind | Model |
|---|---|
)";
  for (const Family& family : families()) {
    page += fmt::format("| `{}` | {} |\n", family.kind, family.title);
  }
  page += "\n## The model\n\n" + family_settings_table("model.");
  page += "\n## Training\n\n" + family_settings_table("train.");
  return {.json = {{"markdown", page}}, .text = page};
}

class ShowSettings : public Command {
 public:
  void declare(Options& options) override {
    settings_.declare(options);
    const Option list = options.add("--list", &list_, "Name the presets instead");
    options.add("--reference", &reference_, "Describe every setting instead, in Markdown")
        .excludes(list);
  }

  Report run(Console& /*console*/) override {
    if (list_) return preset_list();
    if (reference_) return reference_page();
    const Settings settings = settings_.resolved();
    Report report{.text = to_toml(settings)};
    for (const auto& [key, value] : settings.values) report.json[key] = json_value(value);
    return report;
  }

 private:
  SettingsOptions settings_;
  bool list_ = false;
  bool reference_ = false;
};

const bool kSettingsEnrolled =
    enrol<ShowSettings>("settings", "Print the settings that train would use, as TOML");

}  // namespace
}  // namespace patchscope
