#include "app/settings_options.h"

#include "core/config/schema.h"

namespace patchscope {

void SettingsOptions::declare(Options& options) {
  options.add("--preset", &preset, "Start from a preset; `patchscope settings --list` names them")
      .value_name("NAME");
  options.add("--config", &config, "Read settings from a file").value_name("FILE.toml");
  options.add("--set", &assignments, "Change one setting; may be repeated").value_name("KEY=VALUE");
}

Settings SettingsOptions::resolved() const {
  return resolve({preset_layer(preset), config.empty() ? Layer{} : read_settings_file(config),
                  assignment_layer(assignments)});
}

}  // namespace patchscope
