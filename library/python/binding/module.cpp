#include "core/base/error.h"
#include "core/numeric/parallel.h"
#include "core/storage/run_writer.h"
#include "library/python/binding/binding.h"

namespace patchscope::python {
namespace {

void raise_in_python(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param)
  const auto raise = [](const char* module, const char* type, const std::exception& error) {
    PyErr_SetObject(py::module_::import(module).attr(type).ptr(), to_message(error.what()).ptr());
  };
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const FileExists& error) {
    raise("builtins", "FileExistsError", error);
  } catch (const InputError& error) {
    raise("patchscope._errors", "InputError", error);
  } catch (const Diverged& error) {
    raise("patchscope._errors", "DivergenceError", error);
  }
}

}  // namespace

py::object to_numpy(const Matrix& matrix) {
  return to_numpy(matrix.values(), {matrix.rows(), matrix.cols()});
}

py::str to_message(const std::string& text) {
  return py::bytes(text).attr("decode")("utf-8", "backslashreplace");
}

py::list to_messages(const std::vector<std::string>& texts) {
  py::list messages;
  for (const std::string& text : texts) messages.append(to_message(text));
  return messages;
}

PYBIND11_MODULE(_core, module) {
  py::register_local_exception_translator(raise_in_python);
  module.attr("version") = PATCHSCOPE_VERSION;
  module.def("set_thread_count", set_thread_count);
  bind_settings(module);
  bind_run(module);
  bind_training(module);
}

}  // namespace patchscope::python
