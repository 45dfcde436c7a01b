#include "app/settings_options.h"

#include "core/experiment/shared_preprocessing.h"
#include "core/storage/run_file.h"

namespace patchscope {

std::vector<Option> SettingsOptions::declare(Options& options) {
  return {
      options
          .add("--preset", &preset, "Start from a preset; `patchscope settings --list` names them")
          .value_name("NAME"),
      options.add("--config", &config, "Read settings from a file").value_name("FILE.toml"),
      options.add("--set", &assignments, "Change one setting; may be repeated")
          .value_name("KEY=VALUE")};
}

Option SettingsOptions::declare_preprocess_from(Options& options) {
  return options
      .add("--preprocess-from", &preprocess_from, "Centre and whiten the patches as this run does")
      .value_name("RUN.h5");
}

std::vector<Layer> SettingsOptions::layers() const {
  const std::vector<Layer> own{config.empty() ? Layer{} : read_settings_file(config),
                               assignment_layer(assignments)};
  std::vector<Layer> all{preset_layer(preset), own[0], own[1]};
  if (!preprocess_from.empty())
    all.push_back(preprocessing_layer(load_run(preprocess_from, Reading::latest), own));
  return all;
}

}  // namespace patchscope
