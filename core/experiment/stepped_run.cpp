#include "core/experiment/stepped_run.h"

#include <fmt/format.h>

#include "core/config/schema.h"
#include "core/data/dataset.h"

namespace patchscope {

SteppedRun::SteppedRun(const Trainable& start) : trainer_(start) { note_position(); }

void SteppedRun::aim(const Budget& budget) {
  trainer_.aim(budget);
  note_position();
}

void SteppedRun::steer(const std::string& key, const Value& value) {
  const Settings settings = trainer_.run().settings();
  const Setting& setting = declaration(settings.text("model.kind"), key);
  const Value wanted = parsed(setting, value);
  if (!setting.live && wanted != settings.at(key)) {
    throw InputError(fmt::format("{} cannot change during a run. Start a new run for that.", key));
  }
  trainer_.change(key, wanted);
}

std::optional<std::string> SteppedRun::advance_to(std::int64_t iteration,
                                                  const std::stop_token& stop) {
  note_position();
  trainer_.start_clock();
  while (iteration_ < iteration && !trainer_.done()) {
    if (stop.stop_requested()) throw Cancelled();
    if (const std::optional<Divergence> divergence = trainer_.step(stop)) {
      note_position();
      if (divergence->hopeless) throw Diverged(divergence->message);
      return divergence->message;
    }
    ++iteration_;
    budget_spent_ = trainer_.budget_spent();
  }
  return std::nullopt;
}

Run SteppedRun::checkpointed() {
  Run run = trainer_.run();
  run.checkpoint = trainer_.checkpoint();
  return run;
}

void SteppedRun::note_position() {
  iteration_ = trainer_.run().latest->iteration;
  budget_spent_ = trainer_.budget_spent();
}

Trainable continued_run(Run run, const DataPaths& paths, const Progress& progress) {
  if (run.truth || run.patches->training_count == 0) {
    throw InputError("This run was not trained on files or arrays, so it cannot go on with any.");
  }
  const Dataset dataset =
      load_dataset(paths.train, paths.test, run.settings(), progress, run.preprocess.get());
  if (dataset.hash != run.patches->hash) {
    // Particles belong to patches, and scores to the held-out ones.
    run.checkpoint = nullptr;
    run.evaluation = nullptr;
    run.likelihood.clear();
    run.baselines.clear();
  }
  Trainable joined = new_run(run.settings(), paths, dataset);
  run.patches = joined.run.patches;
  run.data = joined.run.data;
  joined.run = std::move(run);
  return joined;
}

Run with_data_moved(Run run, const std::filesystem::path& from, const std::filesystem::path& to) {
  const auto moved = [&](const std::filesystem::path& path) {
    const std::filesystem::path rest = path.lexically_relative(from);
    return rest.empty() || *rest.begin() == ".." ? path : to / rest;
  };
  for (Paths* paths : {&run.data.train, &run.data.test}) {
    for (std::filesystem::path& path : *paths) path = moved(path);
  }
  auto patches = std::make_shared<RunPatches>(*run.patches);
  for (DataFile& file : patches->files) file.path = moved(file.path);
  run.patches = std::move(patches);
  return run;
}

}  // namespace patchscope
