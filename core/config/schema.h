#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/settings.h"

// All that can be set for a run. Whatever takes users' input here throws InputError.

namespace patchscope {

/// The settings of the data, `model.kind`, the kind's own, and `train.seed`, in that order.
const std::vector<Setting>& declarations(std::string_view kind);

/// Whether the key decides the patches and their whitening, rather than the model.
bool is_data_key(std::string_view key);

/// Whether both would cut and whiten the same patches from the same files.
bool same_data_settings(const Settings& a, const Settings& b);

/// For an unknown key, the error names the nearest valid one, or the kinds that have it.
const Setting& declaration(std::string_view kind, std::string_view key);

/// Reads text as the setting's type, whatever the locale, and checks the value.
Value parsed(const Setting& setting, const Value& value);

/// Values that a user, a file or a preset asks for, unchecked and incomplete.
struct Layer {
  std::string origin;  ///< For messages: "preset mnist", a file's name.
  Settings values;
};

/// The defaults, overridden by each layer in turn: a complete and valid set. A layer that names
/// another `model.kind` than the last gives only its seed and the `data.*` values that both share.
Settings resolve(const std::vector<Layer>& layers);

/// `settings` with one value changed and checked. A new `model.kind` brings its own defaults.
Settings with_value(const Settings& settings, std::string_view key, const Value& value);

struct Preset {
  std::string name;  ///< For the command line.
  std::string title;
  std::string description;
  Settings values;
};

/// The files of resources/presets, by name.
const std::vector<Preset>& presets();
Layer preset_layer(std::string_view name);
/// Resolved. The empty name gives the defaults.
Settings preset_settings(std::string_view name);

/// From KEY=VALUE, as `--set` takes it.
Layer assignment_layer(const std::vector<std::string>& assignments);

Layer read_settings_file(const std::filesystem::path& path);
/// TOML that reads back as the same values.
std::string to_toml(const Settings& settings);

}  // namespace patchscope
