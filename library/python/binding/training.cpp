#include "core/config/schema.h"
#include "core/experiment/stepped_run.h"
#include "library/python/binding/interruptible.h"

namespace patchscope::python {
namespace {

using PathList = std::vector<std::filesystem::path>;

void bind_loading(py::module_& module) {
  py::class_<Trainable>(module, "Trainable")
      .def_readwrite("run", &Trainable::run)
      .def_property_readonly("notes", [](const Trainable& on) { return to_messages(on.notes); });

  module.def("new_run", [](const Assignments& assignments, const PathList& train,
                           const PathList& test, const py::object& watch) {
    const Settings settings = resolve({{"", unchecked_settings(assignments)}});
    return interruptible(watch, [&](const Progress& progress) {
      return new_run(settings, {train, test}, progress);
    });
  });
  module.def("reopened_run",
             [](Run run, const PathList& train, const PathList& test, const py::object& watch) {
               run.data = {train, test};
               return interruptible(
                   watch, [&](const Progress& progress) { return reopened_run(run, progress); });
             });
  module.def("continued_run", [](const Run& run, const PathList& train, const PathList& test,
                                 const py::object& watch) {
    return interruptible(watch, [&](const Progress& progress) {
      return continued_run(run, {train, test}, progress);
    });
  });
}

}  // namespace

void bind_training(py::module_& module) {
  bind_loading(module);
  py::class_<SteppedRun>(module, "SteppedRun")
      .def(py::init([](const Trainable& start) {
        return interruptible(py::none(),
                             [&](const Progress&) { return std::make_unique<SteppedRun>(start); });
      }))
      .def("aim",
           [](SteppedRun& run, std::int64_t iterations, double seconds, bool until_settled) {
             run.aim({iterations, seconds, until_settled});
           })
      .def("steer",
           [](SteppedRun& run, const std::string& key, const std::string& text) {
             interruptible(py::none(), [&](const Progress&) { run.steer(key, text); });
           })
      .def("advance_to",
           [](SteppedRun& run, std::int64_t iteration, const py::object& watch) {
             return interruptible(watch, [&](const Progress& progress) {
               return run.advance_to(iteration, progress.stop);
             });
           })
      .def("run",
           [](SteppedRun& run) {
             return interruptible(py::none(), [&](const Progress&) { return run.run(); });
           })
      .def("checkpointed",
           [](SteppedRun& run) {
             return interruptible(py::none(), [&](const Progress&) { return run.checkpointed(); });
           })
      .def_property_readonly("done", &SteppedRun::done)
      .def_property_readonly("iteration", &SteppedRun::iteration)
      .def_property_readonly("budget_spent", &SteppedRun::budget_spent);
}

}  // namespace patchscope::python
