#include "core/analysis/features/image_encoder.h"
#include "core/analysis/groups/members.h"
#include "core/config/schema.h"
#include "core/data/dataset.h"
#include "core/data/reading.h"
#include "core/data/size_limits.h"
#include "core/experiment/stepped_run.h"
#include "core/export/samples.h"
#include "core/export/weights.h"
#include "core/run/applied.h"
#include "core/run/contender.h"
#include "core/storage/run_writer.h"
#include "library/python/binding/interruptible.h"

namespace patchscope::python {
namespace {

namespace fs = std::filesystem;

// What a run holds

py::dict record_contents(const Record& record) {
  py::dict contents = py::cast(record.attributes.values);
  for (const auto& [name, vector] : record.vectors)
    contents[py::str(name)] = to_numpy<float>(vector);
  for (const auto& [name, matrix] : record.matrices) {
    const auto shape = record.shapes.find(name);
    contents[py::str(name)] =
        shape == record.shapes.end() ? to_numpy(matrix) : to_numpy(matrix.values(), shape->second);
  }
  return contents;
}

Matrix bank_pixels(const Run& run, const FilterBank& bank) {
  return bank.role == BankRole::basis ? run.preprocess->basis_pixels(bank.vectors)
                                      : run.preprocess->filter_pixels(bank.vectors);
}

py::list banks_of(const Run& run) {
  py::list banks;
  for (const FilterBank& bank :
       interruptible(py::none(), [&](const Progress&) { return run.model().banks(); })) {
    const PatchShape shape = bank.shape.value_or(run.preprocess->shape);
    const Matrix pixels =
        interruptible(py::none(), [&](const Progress&) { return bank_pixels(run, bank); });
    banks.append(py::dict("id"_a = bank.id, "title"_a = bank.title + " " + bank.symbol,
                          "columns"_a = bank.sheet_columns,
                          "pixels"_a = to_numpy(pixels.values(), {pixels.rows(), shape.height,
                                                                  shape.width, shape.channels})));
  }
  return banks;
}

py::list groupings_of(const Run& run) {
  py::list groupings;
  for (const Grouping& grouping :
       interruptible(py::none(), [&](const Progress&) { return run.model().groupings(); })) {
    py::list members;
    for (int group = 0; group < grouping.weights.rows(); ++group)
      members.append(group_members(grouping, group, grouping.depth));
    groupings.append(py::dict("id"_a = grouping.id, "title"_a = grouping.title,
                              "meaning"_a = grouping.meaning, "bank"_a = grouping.bank,
                              "weights"_a = to_numpy(grouping.weights), "members"_a = members));
  }
  return groupings;
}

py::dict curves_of(const Run& run) {
  py::dict curves;
  for (const Curve& curve : run.curves) {
    curves[py::str(curve.id)] =
        py::make_tuple(to_numpy<double>(curve.iterations), to_numpy<double>(curve.values));
  }
  return curves;
}

py::list changes_of(const Run& run) {
  py::list changes;
  for (const Change& change : run.changes)
    changes.append(py::make_tuple(change.iteration, change.key, change.from, change.to));
  return changes;
}

// Putting it to work

/// How the run reads later data, with the user's word on them.
Settings later_settings(const Run& run, const Assignments& reading) {
  Settings settings = for_later_data(run.settings(), *run.preprocess);
  for (const auto& [key, text] : reading)
    settings.set(key, parsed(declaration(run.model().kind(), key), text));
  return settings;
}

py::tuple run_features(const Run& run, const Paths& paths, const Assignments& reading,
                       const Assignments& options, bool per_patch, const py::object& watch) {
  FeatureMap map = feature_map(run, FeatureOptions(resolve({{"", unchecked_settings(options)}})));
  map.options.per_patch = per_patch;
  map.settings = later_settings(run, reading);
  std::vector<float> values;
  int columns = 0;
  const auto keep = [&](const Matrix& rows, const std::vector<std::string>& /*labels*/) {
    check_memory(2.0 * sizeof(float) * (values.size() + rows.size()),
                 "Without more pooling or a longer stride, the features");
    values.insert(values.end(), rows.values().begin(), rows.values().end());
    columns = rows.cols();
  };
  const std::vector<std::string> notes = interruptible(watch, [&](const Progress& progress) {
    ImageEncoder encoder(map, keep, progress);
    std::vector<std::string> found = stream_conforming(
        find_sources(paths, progress), DataOptions(map.settings), *map.preprocess,
        [&](const StreamedImage& item) { encoder.add(item); }, progress);
    encoder.finish();
    return found;
  });
  return py::make_tuple(to_numpy<float>(values, {-1, columns}), to_messages(notes));
}

py::dict figures_of(const Contender& scored) {
  const Evaluation& found = scored.evaluation;
  py::dict figures(
      "log_likelihood"_a = found.log_likelihood, "standard_error"_a = found.standard_error,
      "estimator_error"_a = found.estimator_error, "per_item"_a = to_numpy<double>(found.per_item),
      "exact"_a = found.exact(), "settled"_a = found.settled, "method"_a = found.method,
      "verdict"_a = found.verdict);
  if (const std::optional<PixelLikelihood> pixels = pixel_likelihood(scored)) {
    figures["log_likelihood_pixels"] = pixels->log_likelihood;
    figures["standard_error_pixels"] = pixels->standard_error;
    figures["bits_per_pixel"] = pixels->bits_per_pixel;
    figures["per_item_pixels"] = to_numpy<double>(pixels->per_item);
  }
  figures["pixel_density"] = why_no_pixel_likelihood(scored).value_or(
      "The density of " + scored.pixels.description() + ".");
  return figures;
}

/// With no `paths`, on the run's own held-out patches.
py::tuple run_evaluation(const Run& run, const Paths& paths, const Assignments& reading, int count,
                         const EvaluationOptions& options, const py::object& watch) {
  std::vector<std::string> notes;
  const Contender scored = interruptible(watch, [&](const Progress& progress) {
    Contender contender = contender_of(run, {});
    if (!paths.empty()) {
      Patches patches = load_patches(paths, *run.preprocess, later_settings(run, reading), count,
                                     {progress.stop});
      contender.held_out = std::move(patches.whitened);
      contender.facts = std::move(patches.facts);
      notes = std::move(patches.notes);
    }
    if (count > 0) contender.keep_first(count);
    contender.score(run.model(), options, progress);
    return contender;
  });
  return py::make_tuple(figures_of(scored), to_messages(notes));
}

void write_run_samples(const Run& run, const fs::path& path, int count, std::uint64_t seed,
                       bool whitened, int height, int width, bool wraps, bool smooth, double effort,
                       const py::object& watch) {
  using Form = SampleExport::Form;
  const SampleExport request{.form = whitened ? Form::whitened : Form::array,
                             .count = count,
                             .seed = seed,
                             .canvas = {height, width, wraps},
                             .effort = effort,
                             .smooth = smooth};
  interruptible(watch, [&](const Progress& progress) {
    write_samples(path, run.model(), *run.preprocess, request, progress);
  });
}

void bind_files(py::module_& module) {
  module.def("load_run", [](const fs::path& path) {
    return interruptible(py::none(), [&](const Progress&) { return load_run(path); });
  });
  py::class_<RunWriter>(module, "RunWriter")
      .def(py::init<fs::path, const Run&>())
      .def(py::init([](const fs::path& path, bool overwrite) {
        return std::make_unique<RunWriter>(path,
                                           overwrite ? Existing::overwrite : Existing::refuse);
      }))
      .def_property_readonly("path", &RunWriter::path)
      .def("save", [](RunWriter& writer, const Run& run) {
        interruptible(py::none(), [&](const Progress&) { writer.save(run); });
      });
}

}  // namespace

void bind_run(py::module_& module) {
  py::class_<EvaluationOptions>(module, "EvaluationOptions")
      .def(py::init())
      .def_readwrite("effort", &EvaluationOptions::effort)
      .def_readwrite("max_effort", &EvaluationOptions::max_effort)
      .def_readwrite("cross_check", &EvaluationOptions::cross_check)
      .def_readwrite("seed", &EvaluationOptions::seed);

  py::class_<Run>(module, "Run")
      .def_property_readonly("title", [](const Run& run) { return run.model().summary().title; })
      .def_property_readonly("iteration", [](const Run& run) { return run.latest->iteration; })
      .def_property_readonly("seconds", [](const Run& run) { return run.latest->seconds; })
      .def_property_readonly("settings", [](const Run& run) { return run.settings().values; })
      .def_property_readonly("patch_shape",
                             [](const Run& run) {
                               const PatchShape& shape = run.preprocess->shape;
                               return std::tuple(shape.height, shape.width, shape.channels);
                             })
      .def_property_readonly("patch_count",
                             [](const Run& run) { return run.patches->training_count; })
      .def_property_readonly("data_hash", [](const Run& run) { return run.patches->hash; })
      .def_property_readonly(
          "data_paths", [](const Run& run) { return std::pair(run.data.train, run.data.test); })
      .def("weights",
           [](const Run& run) {
             return record_contents(weights_record(run.model(), *run.preprocess));
           })
      .def("banks", banks_of)
      .def("groupings", groupings_of)
      .def("curves", curves_of)
      .def("changes", changes_of)
      .def("features", run_features)
      .def("evaluate", run_evaluation)
      .def("write_samples", write_run_samples)
      .def("with_data_moved", with_data_moved);
  bind_files(module);
}

}  // namespace patchscope::python
