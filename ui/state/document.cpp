#include "ui/state/document.h"

#include <QFile>

#include "core/storage/run_writer.h"
#include "ui/state/autosave.h"
#include "ui/text.h"

namespace patchscope {
namespace {

constexpr std::chrono::milliseconds kPollInterval{66};

void complete(const std::function<void()>& rest) { rest(); }

}  // namespace

Document::Document(Origin origin, std::shared_ptr<Autosave> autosave)
    : Experiment(std::move(origin)), autosave_(std::move(autosave)) {
  if (autosave_) autosave_->keep(false);
  loading_.set_threads(0);
  polling_.setTimerType(Qt::PreciseTimer);
  connect(&polling_, &QTimer::timeout, this, [this] { poll(); });
  connect(&loading_, &Job::failed, this, [this](const QString& message) {
    give_up_loading();
    emit problem(message);
  });
  connect(&loading_, &Job::cancelled, this, [this] { give_up_loading(); });
  connect(&stepping_, &Job::cancelled, this, [this] {
    if (runner()) runner()->cancel_steps();
  });
  connect(&writing_, &Job::failed, this,
          [this](const QString& message) { fail_saving(message.toStdString()); });
  begin();
}

QString Document::name() const { return to_qt(run().name); }

void Document::rename(const QString& name) {
  // The name that a run is given as it joins a workspace is not the user's work.
  parent() ? Experiment::rename(name.toStdString()) : give_name(name.toStdString());
}

void Document::set_all(const Settings& settings, const QString& description) {
  Experiment::set_all(settings, description.toStdString());
}

bool Document::rescue() {
  if (!modified()) return false;
  if (!autosave_) autosave_ = std::make_shared<Autosave>();
  autosave_->keep(true);
  if (runner()) {
    runner()->pause();
    runner()->save(autosave_->writer());
    runner()->flush();
  } else {
    autosave_->writer()->save(run());
  }
  return true;
}

void Document::do_loading(SlowWork work) { loading_.start(std::move(work), complete); }

void Document::do_writing(SlowWork work) { writing_.start(std::move(work), complete); }

Experiment::RunnerFactory Document::runner_factory() {
  if (!autosave_) autosave_ = std::make_shared<Autosave>();
  return [autosave = autosave_](Trainable start) {
    // A runner stops in the background, so that no thread waits for its last step. The autosave
    // outlives it, since it may still be writing there.
    const auto retire = [autosave](Runner* runner) {
      run_in_background([autosave, runner] { delete runner; });
    };
    return std::shared_ptr<Runner>(new Runner(std::move(start), {.autosave = autosave->writer()}),
                                   retire);
  };
}

void Document::on_event(const Event& event) {
  switch (event.kind) {
    case Event::Kind::finished:
      return emit finished();
    case Event::Kind::diverged:
    case Event::Kind::failed:
    case Event::Kind::save_failed:
      return emit problem(to_qt(event.message));
    case Event::Kind::saved:
      clear_autosave();
      return emit saved();
    case Event::Kind::forked:
      return emit forked({*event.run, training_data()});
  }
}

void Document::on_loaded(bool new_model, const std::vector<std::string>& notes) {
  if (new_model) clear_autosave();
  polling_.start(kPollInterval);
  QStringList lines;
  for (const std::string& note : notes) lines << to_qt(note);
  if (!lines.empty()) emit remark(lines.join('\n'));
}

void Document::on_data_moved(const DataMoved& error) { emit data_moved(to_qt(error.what())); }

void Document::on_step(const std::shared_future<void>& over) {
  stepping_.start(
      [over](const Progress& progress) {
        while (over.wait_for(kPollInterval) != std::future_status::ready) progress.check();
        return true;
      },
      [](bool /*over*/) {});
}

void Document::clear_autosave() {
  if (autosave_) run_in_background([autosave = autosave_] { QFile::remove(autosave->path()); });
}

}  // namespace patchscope

#include "moc_document.cpp"
