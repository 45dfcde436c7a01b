#include "core/training/trainable.h"

#include <fmt/format.h>

#include "core/config/schema.h"
#include "core/data/bundled.h"
#include "core/data/dataset.h"
#include "core/models/bilinear/recovery.h"
#include "core/storage/data_files.h"

namespace patchscope {
namespace {

namespace fs = std::filesystem;

constexpr int kKeptTrainingPatches = 4000;
/// The crops of a model of whole images are many times larger than patches.
constexpr int kKeptTrainingCrops = 256;

ModelPtr true_model(const Settings& settings) {
  if (settings.text("data.source") != "recovery") return nullptr;
  return recovery_model(settings.integer("data.seed"));
}

Dataset made_dataset(const Model& truth, const Settings& settings) {
  const auto count = [&](std::string_view key, int usual) {
    return settings.integer(key) > 0 ? static_cast<int>(settings.integer(key)) : usual;
  };
  const std::uint64_t seed = 2 * settings.integer("data.seed");
  return dataset_of(truth.sample(count("data.patches", 20'000), seed),
                    truth.sample(count("data.held_out", 1000), seed + 1));
}

/// So that the run finds its data from any working directory.
DataPaths made_absolute(DataPaths paths) {
  for (Paths* list : {&paths.train, &paths.test}) {
    for (fs::path& path : *list) path = fs::absolute(path);
  }
  return paths;
}

std::shared_ptr<const RunPatches> with_files_of(const Dataset& dataset, RunPatches patches) {
  patches.facts = dataset.held_out_facts;
  patches.files = used_files(dataset);
  patches.protection = protect_training_files(patches.files);
  return std::make_shared<RunPatches>(std::move(patches));
}

std::shared_ptr<const RunPatches> kept_patches(const Dataset& dataset) {
  const int count = dataset.preprocess.pixelwise ? kKeptTrainingCrops : kKeptTrainingPatches;
  return with_files_of(dataset, {.held_out = *dataset.held_out,
                                 .training = dataset.train->evenly_spaced(count),
                                 .training_count = dataset.train->rows(),
                                 .hash = dataset.hash});
}

/// The run's files as they are at their old places, for when loading cannot tell.
std::vector<DataFile> at_old_places(const Run& run, const Progress& progress) {
  std::vector<DataFile> files;
  for (const DataFile& file : run.patches->files) {
    progress.check();
    if (std::error_code missing; fs::exists(file.path, missing))
      files.push_back({file.path, file_hash(file.path)});
  }
  return files;
}

DataMoved data_moved(const std::string& problem, const std::string& differences) {
  return DataMoved(differences.empty() ? problem : problem + "\n" + differences);
}

}  // namespace

Dataset load_run_data(const Settings& settings, const DataPaths& paths, const Progress& progress) {
  if (const ModelPtr truth = true_model(settings)) {
    if (paths == DataPaths{}) return made_dataset(*truth, settings);
    throw InputError("With data.source = recovery a run makes its own data, so give it no files.");
  }
  return load_dataset(or_bundled(paths.train, settings), paths.test, settings, progress);
}

Dataset reload_run_data(const Run& run, const Progress& progress) {
  if (true_model(run.settings())) return load_run_data(run.settings(), run.data, progress);
  // If none is found, the paths may hold the same images in another form, so all are tried.
  const Paths files = find_training_files(run, progress.part(0, 0.05));
  return load_dataset(or_bundled(run.data.train, run.settings()), run.data.test, run.settings(),
                      progress.part(0.05, 1), run.preprocess.get(), files);
}

Trainable new_run(const Settings& settings, const DataPaths& paths, const Progress& progress) {
  return new_run(settings, paths, load_run_data(settings, paths, progress));
}

Trainable new_run(const Settings& settings, const DataPaths& paths, const Dataset& dataset) {
  Run run{.latest = std::make_shared<Snapshot>(Snapshot{.settings = settings}),
          .preprocess = std::make_shared<Preprocess>(dataset.preprocess),
          .patches = kept_patches(dataset),
          .data = made_absolute(paths),
          .truth = true_model(settings)};
  return {std::move(run), dataset.train, dataset.notes};
}

Trainable reopened_run(Run run, const Progress& progress) {
  if (run.patches->training_count == 0) {
    throw InputError("This file holds only a model, and no record of its data or its training.");
  }
  Dataset dataset;
  try {
    dataset = reload_run_data(run, progress);
  } catch (const InputError& error) {
    throw data_moved(fmt::format("The run's data cannot be loaded. {}", error.what()),
                     describe_differences(run, at_old_places(run, progress)));
  }
  const std::string differences = describe_differences(run, used_files(dataset));
  // Made data are drawn again, and their last bits depend on the CPU.
  if (!run.truth && dataset.hash != run.patches->hash) {
    throw data_moved(fmt::format("{} does not hold the data that the run was trained on.",
                                 run.data.train.empty() ? "The folder of bundled photographs"
                                                        : run.data.train.front().string()),
                     differences);
  }
  if (!differences.empty()) {
    dataset.notes.push_back(differences + "\nThe patches are the same as before.");
  }
  run.patches = with_files_of(dataset, *run.patches);
  run.data = made_absolute(run.data);
  return {std::move(run), dataset.train, dataset.notes};
}

Trainable restarted_run(const Trainable& from, const Settings& settings) {
  const Settings complete = resolve({{"", settings}});
  for (const auto& [key, value] : from.run.settings().values) {
    if (is_data_key(key) && complete.at(key) != value) {
      throw InputError(
          fmt::format("Changing {} takes a new run, which loads the data again.", key));
    }
  }
  Run run{.name = from.run.name,
          .latest = std::make_shared<Snapshot>(Snapshot{.settings = complete}),
          .preprocess = from.run.preprocess,
          .patches = from.run.patches,
          .data = from.run.data,
          .truth = from.run.truth,
          .baselines = from.run.baselines};
  return {std::move(run), from.data};
}

}  // namespace patchscope
