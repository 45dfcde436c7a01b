#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <span>

#include "core/base/settings.h"
#include "core/numeric/matrix.h"

// The module patchscope._core, which patchscope/_core.pyi describes. It names no kind of model.

namespace patchscope::python {

namespace py = pybind11;
using pybind11::literals::operator""_a;

/// Values by key, as `--set` would take them. The core parses and checks them.
using Assignments = std::map<std::string, std::string>;

void bind_settings(py::module_& module);
void bind_run(py::module_& module);
void bind_training(py::module_& module);

Settings unchecked_settings(const Assignments& assignments);

/// A copy. It is made through NumPy's Python interface, so one build suits every NumPy.
template <typename Number>
py::object to_numpy(std::span<const Number> values, const std::vector<int>& shape = {-1}) {
  const py::bytearray bytes(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  return py::module_::import("numpy")
      .attr("frombuffer")(bytes, py::format_descriptor<Number>::format())
      .attr("reshape")(shape);
}
py::object to_numpy(const Matrix& matrix);

/// For messages, which may name files whose names are not UTF-8.
py::str to_message(const std::string& text);
py::list to_messages(const std::vector<std::string>& texts);

}  // namespace patchscope::python
