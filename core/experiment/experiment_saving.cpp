// How an Experiment keeps in step with its file.

#include <utility>

#include "core/experiment/experiment.h"
#include "core/storage/run_writer.h"

namespace patchscope {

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
