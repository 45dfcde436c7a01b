// How an Experiment gets its data and its runner.

#include <utility>

#include "core/config/schema.h"
#include "core/data/dataset.h"
#include "core/experiment/experiment.h"

namespace patchscope {

bool Experiment::has_patches_for(const Settings& settings) const {
  return data_ && paths_ == run_.data && same_data_settings(settings, run_.settings());
}

Origin Experiment::sibling(const Settings& settings) const {
  if (has_patches_for(settings)) return {restarted_run({run_, data_}, settings), dataset_};
  const bool makes_its_own = settings.text("data.source") == "recovery";
  return Origin::unstarted(settings, makes_its_own ? DataPaths{} : paths_);
}

void Experiment::load_new_model() {
  applied_ = settings_;
  load(
      [origin = sibling(settings_), paths = paths_](const Progress& progress) {
        if (origin.start.data) return origin;
        const Settings& settings = origin.start.run.settings();
        auto dataset = std::make_shared<const Dataset>(load_run_data(settings, paths, progress));
        return Origin{new_run(settings, paths, *dataset), dataset};
      },
      true);
}

void Experiment::load_present_model() {
  load(
      [origin = Origin{{run_, data_}, dataset_}](const Progress& progress) {
        return origin.start.data ? origin : Origin{reopened_run(origin.start.run, progress)};
      },
      false);
}

void Experiment::relocate_data(const DataPaths& paths) {
  run_.data = paths_ = paths;
  load_present_model();
  on_change();
}

void Experiment::load(const Loader& loader, bool new_model) {
  loading_ = true;
  // The work may outlive this object, so only what it returns may touch `this`.
  do_loading([this, loader, new_model,
              make_runner = runner_factory()](const Progress& progress) -> std::function<void()> {
    try {
      Origin loaded = loader(progress);
      const std::shared_ptr<Runner> runner = make_runner(loaded.start);
      runner->flush();
      for (const Event& event : runner->poll(loaded.start.run).events) {
        if (event.kind == Event::Kind::failed) throw InputError(event.message);
      }
      progress.check();
      return [this, runner, loaded, new_model] { attach(runner, loaded, new_model); };
    } catch (const DataMoved& error) {
      return [this, error] {
        loading_ = false;
        on_data_moved(error);
      };
    }
  });
}

void Experiment::attach(std::shared_ptr<Runner> runner, Origin loaded, bool new_model) {
  loading_ = false;
  runner_ = std::move(runner);
  data_ = loaded.start.data;
  dataset_ = std::move(loaded.dataset);
  runner_->rename(run_.name);
  loaded.start.run.name = run_.name;
  run_ = std::move(loaded.start.run);
  if (new_model) {
    start_generation();
    file_ = nullptr;
    saving_.reset();
    saved_edits_ = kNeverSaved;
  }
  for (const Command& order : std::exchange(waiting_, {})) order(*runner_);
  on_loaded(new_model, loaded.start.notes);
  on_change();
}

void Experiment::give_up_loading() {
  loading_ = training_ = false;
  waiting_.clear();
  adopt_live_settings();
  on_change();
}

}  // namespace patchscope
