#include <fmt/format.h>

#include <algorithm>

#include "app/command.h"
#include "app/settings_options.h"
#include "core/models/family.h"
#include "core/run/schema.h"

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

template <typename Keep>
std::string reference_table(const std::string& kind, Keep keep) {
  std::string rows;
  for (const Setting& setting : declarations(kind)) {
    if (!keep(setting)) continue;
    const std::string initial = to_text(setting.initial);
    std::string help;
    for (const char c : setting.help) help += c == '|' ? std::string("\\|") : std::string(1, c);
    rows += fmt::format("| `{}` | {} | {} | {} | {} |\n", setting.key,
                        initial.empty() ? "" : "`" + initial + "`", allowed_values(setting),
                        setting.live ? "live" : "", help);
  }
  if (rows.empty()) return "It has no settings of its own.\n";
  return "| Key | Default | Allowed | Live | Meaning |\n|---|---|---|---|---|\n" + rows;
}

Report reference_page() {
  std::string page = R"(# Settings

`patchscope settings --reference` writes this page. [The command line](command-line.md#settings)
shows how to give settings. A live one can change during a run, in the window or by
`train --resume --set`.

## Presets

| Preset | For |
|---|---|
)";
  for (const Preset& preset : presets()) {
    page += fmt::format("| `{}` | {} |\n", preset.name, preset.description);
  }
  const auto common = [](const Setting& setting) {
    return is_data_key(setting.key) || setting.key == "model.kind" || setting.key == "train.seed";
  };
  page += "\n## Every run\n\n" + reference_table(families().front().kind, common);
  for (const Family& kind : families()) {
    page += fmt::format("\n## `{}`: {}\n\n{}", kind.kind, kind.title,
                        reference_table(kind.kind, std::not_fn(common)));
  }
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
