#include "ui/state/document.h"

#include <QUndoStack>
#include <utility>

#include "core/data/dataset.h"
#include "core/storage/run_writer.h"
#include "ui/state/autosave.h"
#include "ui/text.h"

namespace patchscope {
namespace {

constexpr int kPollMs = 66;

int next_generation() {
  static int last = 0;
  return ++last;
}

}  // namespace

Document::Document(Settings settings, Run run)
    : run_(std::move(run)),
      generation_(next_generation()),
      settings_(std::move(settings)),
      applied_(settings_),
      paths_(run_.data),
      undo_(new QUndoStack(this)) {
  loading_.set_threads(0);
  polling_.setTimerType(Qt::PreciseTimer);
  connect(&polling_, &QTimer::timeout, this, &Document::poll);
  connect(&loading_, &Job::failed, this, [this](const QString& message) {
    give_up_loading();
    emit problem(message);
  });
  connect(&loading_, &Job::cancelled, this, &Document::give_up_loading);
  connect(&stepping_, &Job::cancelled, this, [this] { runner_->cancel_steps(); });
  connect(&writing_, &Job::failed, this, [this](const QString& message) {
    handle({.kind = Event::Kind::save_failed, .message = message.toStdString()}, false);
  });
}

Document::Document(const Settings& settings, const DataPaths& paths)
    : Document(settings, Run{.name = settings.text("model.kind"), .data = paths}) {
  reset();
}

Document::Document(const Run& run, std::filesystem::path file) : Document(run.settings(), run) {
  file_ = std::move(file);
  writer_ = std::make_shared<RunWriter>(file_, run);
  if (run_.name.empty()) run_.name = file_.stem().string();
}

Document::Document(const Run& run, std::shared_ptr<Autosave> autosave)
    : Document(run.settings(), run) {
  autosave_ = std::move(autosave);
  autosave_->keep(false);
  ++edits_;
}

Document::Document(const Trainable& start, const std::shared_ptr<const Dataset>& dataset)
    : Document(start.run.settings(), start.run) {
  ++edits_;
  dataset_ = dataset;
  load([start, dataset](const Progress&) { return Loaded{start, dataset}; }, !has_model());
}

Document::~Document() = default;

QString Document::name() const { return to_qt(run_.name); }

void Document::rename(const QString& name) {
  run_.name = name.toStdString();
  if (runner_) runner_->rename(run_.name);
  // The name that a run is given as it joins a workspace is not the user's work.
  if (parent() != nullptr) ++edits_;
  emit changed();
}

Run Document::shown_run() const {
  Run copy = run_;
  copy.latest = shown();
  return copy;
}

void Document::rewind(SnapshotPtr moment) {
  if (moment == rewound_) return;
  rewound_ = std::move(moment);
  emit changed();
}

// Commands

bool Document::trainable() const { return !has_model() || run_.patches->training_count > 0; }

void Document::train(Budget budget) {
  if (!trainable()) return;
  training_ = true;
  command([budget](Runner& runner) { runner.train(budget); });
}

void Document::pause() {
  stepping_.cancel();
  if (!std::exchange(training_, false)) return;
  if (runner_) runner_->pause();
  if (loading_.busy()) {
    waiting_.emplace_back(&Runner::pause);
  } else {
    waiting_.clear();
  }
  emit changed();
}

void Document::step() {
  if (!trainable()) return;
  training_ = false;
  command([this](Runner& runner) {
    stepping_.start(
        [over = runner.step()](const Progress& progress) {
          do {
            progress.check();
          } while (over.wait_for(std::chrono::milliseconds(kPollMs)) != std::future_status::ready);
          return true;
        },
        [](bool /*over*/) {});
  });
}

void Document::fork() {
  if (!trainable()) return;
  const int edits = edits_;
  command(&Runner::fork);
  edits_ = edits;
}

void Document::command(Command order) {
  rewound_ = nullptr;
  if (runner_ && !loading_.busy()) {
    order(*runner_);
  } else {
    if (!loading_.busy() && has_model()) load_again();
    if (!loading_.busy()) load_anew();
    waiting_.push_back(std::move(order));
  }
  ++edits_;
  emit changed();
}

void Document::reset() {
  pause();
  waiting_.clear();
  load_anew();
  emit changed();
}

// Loading

bool Document::has_patches_for(const Settings& settings) const {
  return runner_ && paths_ == run_.data && same_data_settings(settings, run_.settings());
}

std::unique_ptr<Document> Document::sibling(const Settings& settings) const {
  if (!has_patches_for(settings)) {
    const bool makes_its_own = settings.text("data.source") == "recovery";
    return std::make_unique<Document>(settings, makes_its_own ? DataPaths{} : paths_);
  }
  return std::make_unique<Document>(restarted_run({run_, runner_->data()}, settings), dataset_);
}

void Document::load_anew() {
  applied_ = settings_;
  if (has_patches_for(settings_)) {
    const Trainable present{run_, runner_->data()};
    load(
        [present, dataset = dataset_, settings = settings_](const Progress&) {
          return Loaded{restarted_run(present, settings), dataset};
        },
        true);
  } else {
    load(std::bind_front(load_new_run, settings_, paths_), true);
  }
}

void Document::load_again() {
  load([run = run_](const Progress& progress) { return Loaded{reopened_run(run, progress)}; },
       false);
}

void Document::relocate_data(const DataPaths& paths) {
  run_.data = paths_ = paths;
  load_again();
  emit changed();
}

void Document::load(const Loader& loader, bool new_model) {
  // The present model keeps its runner and its autosave until the new one is known to work.
  const auto autosave = autosave_ && !new_model ? autosave_ : std::make_shared<Autosave>();
  loading_.start(
      [loader, autosave](const Progress& progress) {
        try {
          return start_runner(loader(progress), autosave, progress);
        } catch (const DataMoved& error) {
          return Started{.data_moved = error.what()};
        }
      },
      [this, autosave, new_model](Started started) {
        if (!started.runner) return emit data_moved(to_qt(started.data_moved));
        autosave_ = autosave;
        attach(std::move(started), new_model);
      });
}

void Document::attach(Started started, bool new_model) {
  runner_ = std::move(started.runner);
  const bool dataset_is_new = std::exchange(dataset_, started.dataset) != started.dataset;
  runner_->rename(run_.name);
  started.run.name = run_.name;
  if (new_model) {
    generation_ = next_generation();
    rewound_ = nullptr;
    budget_spent_ = 0;
    file_.clear();
    saving_edits_.reset();
    saved_edits_ = -1;
  }
  run_ = std::move(started.run);
  for (const Command& order : std::exchange(waiting_, {})) order(*runner_);
  polling_.start(kPollMs);
  emit changed();

  QStringList notes;
  if (dataset_ && dataset_is_new) {
    for (const std::string& note : dataset_->notes) notes << to_qt(note);
  }
  if (!notes.empty()) emit remark(notes.join('\n'));
}

void Document::give_up_loading() {
  waiting_.clear();
  training_ = false;
  adopt_live_settings();
  emit changed();
}

std::shared_ptr<const Matrix> Document::training_data() const {
  return runner_ ? runner_->data() : nullptr;
}

bool Document::mirrors_file() const {
  return !file_.empty() && !runner_ && !loading_.busy() && !modified() && !saving();
}

void Document::follow(Run newer) {
  if (!mirrors_file()) return;
  following_ = following_ || newer.latest->iteration != run_.latest->iteration;
  if (newer.latest->iteration < run_.latest->iteration ||
      newer.initial_settings() != run_.initial_settings() ||
      newer.model().dimension() != run_.model().dimension() || !trainable()) {
    generation_ = next_generation();
    rewound_ = nullptr;
  }
  newer.name = run_.name;
  writer_ = std::make_shared<RunWriter>(file_, newer);
  run_ = std::move(newer);
  settings_ = applied_ = run_.settings();
  paths_ = run_.data;
  emit changed();
}

// What the runner reports

void Document::poll() {
  const std::string name = run_.name;
  const Update update = runner_->poll(run_);
  run_.name = name;
  budget_spent_ = update.budget_spent;
  for (const Event& event : update.events) handle(event, update.training);
  if (update.changed || !update.events.empty()) emit changed();
}

void Document::handle(const Event& event, bool still_training) {
  switch (event.kind) {
    case Event::Kind::finished:
      training_ = still_training;
      return emit finished();
    case Event::Kind::diverged:
    case Event::Kind::failed:
      training_ = still_training;
      adopt_live_settings();
      return emit problem(to_qt(event.message));
    case Event::Kind::saved:
      return finish_saving(event.path);
    case Event::Kind::save_failed:
      if (!autosave_ || event.path != autosave_->path()) saving_edits_.reset();
      return emit problem(to_qt(event.message));
    case Event::Kind::forked:
      return emit forked({*event.run, runner_->data()});
  }
}

}  // namespace patchscope

#include "moc_document.cpp"
