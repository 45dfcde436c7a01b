#include "core/config/schema.h"
#include "core/models/family.h"
#include "library/python/binding/binding.h"

namespace patchscope::python {
namespace {

constexpr std::string_view kFeatureTable = "feature.";

/// The options of `patchscope features`, under the names of FeatureOptions::attributes().
std::vector<Setting> feature_settings() {
  const FeatureOptions usual;
  return {{.key = "feature.posterior_mean",
           .initial = usual.posterior_mean,
           .help = "Take posterior means in place of modes."},
          {.key = "feature.stride",
           .initial = usual.stride,
           .high = 4096,
           .help = "Pixels between the patches of a larger image. 0 is half a patch."},
          {.key = "feature.pool",
           .initial = usual.pool,
           .high = 64,
           .help = "Above 0, pool each image's grid of patches to this many cells a side."},
          {.key = "feature.pooling",
           .initial = usual.pooling,
           .choices = {"mean", "max", "magnitude"},
           .help = "What a cell keeps."},
          {.key = "feature.per_patch",
           .initial = usual.per_patch,
           .help = "Give a row for each patch, not for each image."}};
}

}  // namespace

Settings unchecked_settings(const Assignments& assignments) {
  Settings settings;
  for (const auto& [key, text] : assignments) settings.set(key, text);
  return settings;
}

FeatureOptions feature_options(const Assignments& assignments) {
  Settings attributes = FeatureOptions().attributes();
  for (const Setting& setting : feature_settings()) {
    attributes.set(setting.key.substr(kFeatureTable.size()),
                   parsed(setting, assignments.at(setting.key)));
  }
  return FeatureOptions::from_attributes(attributes);
}

void bind_settings(py::module_& module) {
  py::class_<Setting>(module, "Setting")
      .def_readonly("key", &Setting::key)
      .def_readonly("default", &Setting::initial)
      .def_readonly("help", &Setting::help)
      .def_readonly("live", &Setting::live)
      .def_property_readonly("allowed", allowed_values);

  module.def("kinds", [] {
    py::dict titles;
    for (const Family& each : families()) titles[py::str(each.kind)] = each.title;
    return titles;
  });
  module.def("settings_of", [](const std::string& kind) { return declarations(kind); });
  module.def("feature_settings", feature_settings);
  module.def("preset_values", [](const std::string& preset, const std::string& kind) {
    return resolve({preset_layer(preset), {"", Settings().set("model.kind", kind)}}).values;
  });
}

}  // namespace patchscope::python
