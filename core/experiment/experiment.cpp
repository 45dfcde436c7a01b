#include "core/experiment/experiment.h"

#include <fmt/format.h>

#include <atomic>
#include <utility>

#include "core/config/schema.h"
#include "core/run/history.h"
#include "core/storage/run_writer.h"

namespace patchscope {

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

}  // namespace patchscope
