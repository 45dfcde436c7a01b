#include "core/config/schema.h"
#include "core/models/family.h"
#include "library/python/binding/binding.h"

namespace patchscope::python {

Settings unchecked_settings(const Assignments& assignments) {
  Settings settings;
  for (const auto& [key, text] : assignments) settings.set(key, text);
  return settings;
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
  module.def("preset_values", [](const std::string& preset, const std::string& kind) {
    return resolve({preset_layer(preset), {"", Settings().set("model.kind", kind)}}).values;
  });
}

}  // namespace patchscope::python
