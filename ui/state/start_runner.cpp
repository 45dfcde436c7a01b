#include "ui/state/start_runner.h"

#include <algorithm>

#include "core/config/schema.h"
#include "core/data/dataset.h"
#include "ui/state/autosave.h"
#include "ui/state/job.h"

namespace patchscope {

Loaded load_new_run(const Settings& settings, const DataPaths& paths, const Progress& progress) {
  auto dataset = std::make_shared<const Dataset>(load_run_data(settings, paths, progress));
  return {new_run(settings, paths, *dataset), dataset};
}

Started start_runner(Loaded loaded, const std::shared_ptr<Autosave>& autosave,
                     const Progress& progress) {
  Started started{.run = loaded.trainable.run, .dataset = loaded.dataset};
  // The autosave outlives the runner, which may still be writing to it.
  const auto retire = [autosave](Runner* runner) {
    run_in_background([autosave, runner] { delete runner; });
  };
  started.runner.reset(new Runner(std::move(loaded.trainable), {.autosave = autosave->writer()}),
                       retire);
  started.runner->flush();
  for (const Event& event : started.runner->poll(started.run).events) {
    if (event.kind == Event::Kind::failed) throw InputError(event.message);
  }
  progress.check();
  return started;
}

bool same_data_settings(const Settings& a, const Settings& b) {
  return std::ranges::all_of(a.values, [&b](const auto& entry) {
    const auto& [key, value] = entry;
    return !is_data_key(key) || (b.contains(key) && b.at(key) == value);
  });
}

}  // namespace patchscope
