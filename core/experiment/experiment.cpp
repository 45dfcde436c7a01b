#include "core/experiment/experiment.h"

#include <fmt/format.h>

#include <atomic>
#include <utility>

#include "core/config/schema.h"
#include "core/data/dataset.h"
#include "core/run/history.h"
#include "core/storage/run_writer.h"

namespace patchscope {
namespace {

/// A count of edits that no experiment ever has.
constexpr int kNeverSaved = -1;

}  // namespace

Origin Origin::unstarted(const Settings& settings, const DataPaths& paths) {
  return {{Run{.name = settings.text("model.kind"),
               .latest = std::make_shared<Snapshot>(Snapshot{.settings = settings}),
               .data = paths}}};
}

Origin Origin::opened(Run run, const std::filesystem::path& file) {
  auto writer = std::make_shared<RunWriter>(file, run);
  if (run.name.empty()) run.name = file.stem().string();
  return {.start = {std::move(run)}, .file = std::move(writer)};
}

Experiment::Experiment(Origin origin)
    : run_(std::move(origin.start.run)),
      settings_(run_.settings()),
      applied_(settings_),
      paths_(run_.data),
      data_(std::move(origin.start.data)),
      dataset_(std::move(origin.dataset)),
      file_(std::move(origin.file)),
      saved_edits_(file_ ? 0 : kNeverSaved) {
  start_generation();
}

Experiment::~Experiment() = default;

void Experiment::begin() {
  if (!has_model()) return load_new_model();
  if (data_) load_present_model();
}

void Experiment::start_generation() {
  static std::atomic<int> last = 0;
  generation_ = ++last;
  rewound_ = nullptr;
  budget_spent_ = 0;
  undo_.forget_moments();
}

void Experiment::rename(const std::string& name) {
  ++edits_;
  give_name(name);
}

void Experiment::give_name(const std::string& name) {
  run_.name = name;
  if (runner_) runner_->rename(name);
  on_change();
}

// Going back

Run Experiment::shown_run() const {
  Run copy = run_;
  copy.latest = shown();
  return copy;
}

void Experiment::rewind(SnapshotPtr moment) {
  if (moment == rewound_) return;
  rewound_ = std::move(moment);
  on_change();
}

void Experiment::return_to(const SnapshotPtr& moment) {
  if (!trainable() || loading_) return;
  run_ = run_at(run_, moment);
  runner_ = nullptr;
  waiting_.clear();
  saving_.reset();
  training_ = false;
  ++edits_;
  start_generation();
  adopt_live_settings();
  begin();
  on_change();
}

void Experiment::fork() {
  if (!trainable()) return;
  if (rewound_ || (has_model() && !runner_ && !loading_)) {
    auto copy = std::make_shared<Run>(rewound_ ? run_at(run_, rewound_) : run_);
    if (rewound_) copy->name += fmt::format(" from {}", rewound_->iteration);
    return on_event({.kind = Event::Kind::forked, .run = copy});
  }
  // Only the runner has the particles. A fork leaves nothing to save.
  const int edits = edits_;
  command(&Runner::fork);
  edits_ = edits;
}

// Settings

void Experiment::set(const std::string& key, const Value& value) {
  const Settings next = with_value(settings_, key, value);
  if (next == settings_) return;
  const Setting& setting = declaration(next.text("model.kind"), key);
  const bool slides = setting.high > setting.low;
  undo_.push({setting.label, settings_, next, has_model() ? run_.latest : nullptr}, slides);
  apply(next);
}

void Experiment::steer(const std::string& key, const Value& value) {
  const Setting& setting = declaration(settings_.text("model.kind"), key);
  if (!setting.live && parsed(setting, value) != settings_.at(key)) {
    throw InputError(fmt::format("{} cannot change during a run. Start a new run for that.", key));
  }
  set(key, value);
}

void Experiment::set_all(const Settings& settings, const std::string& description) {
  if (settings == settings_) return;
  undo_.push({description, settings_, settings, has_model() ? run_.latest : nullptr}, false);
  apply(settings);
}

void Experiment::set_data_paths(const DataPaths& paths) {
  paths_ = paths;
  on_change();
}

SnapshotPtr Experiment::undo() {
  if (!undo_.to_undo()) return nullptr;
  const SettingsEdit edit = undo_.undo();
  const Settings undone = applied_;
  apply(edit.before);
  const bool has_learned = edit.moment && edit.moment->iteration < run_.latest->iteration;
  return has_learned && applied_ != undone ? edit.moment : nullptr;
}

void Experiment::redo() {
  if (undo_.to_redo()) apply(undo_.redo(has_model() ? run_.latest : nullptr).after);
}

void Experiment::apply(const Settings& settings) {
  settings_ = settings;
  const std::string& kind = settings_.text("model.kind");
  if (kind == applied_.text("model.kind") && trainable() && (has_model() || loading_)) {
    for (const Setting& setting : declarations(kind)) {
      const Value& value = settings_.at(setting.key);
      if (!setting.live || value == applied_.at(setting.key)) continue;
      applied_.set(setting.key, value);
      command([key = setting.key, value](Runner& runner) { runner.change(key, value); });
    }
  }
  on_change();
}

void Experiment::adopt_live_settings() {
  if (!has_model()) return;
  applied_ = run_.settings();
  const std::string& kind = applied_.text("model.kind");
  if (kind != settings_.text("model.kind")) return;
  for (const Setting& setting : declarations(kind)) {
    if (setting.live) settings_.set(setting.key, applied_.at(setting.key));
  }
}

// Training

void Experiment::train(Budget budget) {
  if (!trainable()) return;
  training_ = true;
  command([budget](Runner& runner) { runner.train(budget); });
}

void Experiment::pause() {
  if (runner_) runner_->cancel_steps();
  if (!std::exchange(training_, false)) return;
  if (runner_) runner_->pause();
  if (loading_) {
    waiting_.emplace_back(&Runner::pause);
  } else {
    waiting_.clear();
  }
  on_change();
}

void Experiment::step() {
  if (!trainable()) return;
  training_ = false;
  command([this](Runner& runner) { on_step(runner.step()); });
}

void Experiment::reset() {
  pause();
  waiting_.clear();
  load_new_model();
  on_change();
}

void Experiment::command(Command order) {
  rewound_ = nullptr;
  ++edits_;
  if (runner_ && !loading_) {
    order(*runner_);
  } else {
    waiting_.push_back(std::move(order));
    if (!loading_) has_model() ? load_present_model() : load_new_model();
  }
  on_change();
}

void Experiment::poll() {
  if (!runner_) return;
  const std::string name = run_.name;
  const Update update = runner_->poll(run_);
  run_.name = name;
  budget_spent_ = update.budget_spent;
  scoring_ = update.scoring;
  for (const Event& event : update.events) {
    const bool trouble = event.kind == Event::Kind::diverged || event.kind == Event::Kind::failed;
    if (trouble || event.kind == Event::Kind::finished) training_ = update.training;
    if (trouble) adopt_live_settings();
    handle(event);
  }
  if (update.changed || !update.events.empty()) on_change();
}

// Loading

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

// Saving

void Experiment::store(const std::shared_ptr<const StoredEvaluation>& evaluation) {
  run_.evaluation = evaluation;
  keep([evaluation](Runner& runner) { runner.store(evaluation); });
}

void Experiment::store(const std::string& name, const std::shared_ptr<const Record>& extra) {
  run_.extras[name] = extra;
  if (!extra) run_.extras.erase(name);
  keep([name, extra](Runner& runner) { runner.store(name, extra); });
}

void Experiment::keep(Command order) {
  if (runner_) {
    order(*runner_);
  } else if (loading_) {
    waiting_.push_back(std::move(order));
  }
  ++edits_;
  on_change();
}

std::filesystem::path Experiment::file() const { return file_ ? file_->path() : ""; }

bool Experiment::modified() const {
  return has_model() && (run_.latest->iteration > 0 || !file().empty()) && edits_ != saved_edits_;
}

void Experiment::save_as(const std::filesystem::path& path) {
  save_through(std::make_shared<RunWriter>(path, Existing::overwrite));
}

void Experiment::save_through(const std::shared_ptr<RunWriter>& writer) {
  if (saving() || !has_model()) return;
  // A run that is training has moved on by the time that it is saved.
  saving_ = Saving{writer, training_ ? kNeverSaved : edits_};
  if (runner_) {
    runner_->save(writer);
  } else {
    do_writing([this, run = run_, writer](const Progress&) -> std::function<void()> {
      writer->save(run);
      return [this, writer] { handle({.kind = Event::Kind::saved, .path = writer->path()}); };
    });
  }
  on_change();
}

void Experiment::fail_saving(const std::string& message) {
  if (saving_) handle({Event::Kind::save_failed, message, saving_->writer->path()});
}

void Experiment::handle(const Event& event) {
  const bool ends_save = saving_ && event.path == saving_->writer->path();
  if (event.kind == Event::Kind::saved && !ends_save) return;
  if (ends_save) {
    if (event.kind == Event::Kind::saved) {
      file_ = saving_->writer;
      saved_edits_ = saving_->edits;
    }
    saving_.reset();
    on_change();
  }
  on_event(event);
}

bool Experiment::mirrors_file() const {
  return !file().empty() && !runner_ && !loading_ && !modified() && !saving();
}

void Experiment::follow(Run newer) {
  if (!mirrors_file()) return;
  file_moved_on_ = file_moved_on_ || newer.latest->iteration != run_.latest->iteration;
  if (newer.latest->iteration < run_.latest->iteration ||
      newer.initial_settings() != run_.initial_settings() ||
      newer.model().dimension() != run_.model().dimension() || !trainable()) {
    start_generation();
  }
  newer.name = run_.name;
  file_ = std::make_shared<RunWriter>(file(), newer);
  run_ = std::move(newer);
  settings_ = applied_ = run_.settings();
  paths_ = run_.data;
  on_change();
}

}  // namespace patchscope
