#include <QFile>
#include <utility>

#include "core/storage/run_writer.h"
#include "ui/state/autosave.h"
#include "ui/state/document.h"

namespace patchscope {

void Document::store(const std::shared_ptr<const StoredEvaluation>& evaluation) {
  run_.evaluation = evaluation;
  keep([evaluation](Runner& runner) { runner.store(evaluation); });
}

void Document::store(const std::string& name, const std::shared_ptr<const Record>& extra) {
  run_.extras[name] = extra;
  if (!extra) run_.extras.erase(name);
  keep([name, extra](Runner& runner) { runner.store(name, extra); });
}

void Document::keep(Command order) {
  if (runner_) {
    order(*runner_);
  } else if (loading_.busy()) {
    waiting_.push_back(std::move(order));
  }
  ++edits_;
  emit changed();
}

bool Document::modified() const {
  return has_model() && (run_.latest->iteration > 0 || !file_.empty()) && edits_ != saved_edits_;
}

void Document::save() { save_through(writer_); }

void Document::save_as(const std::filesystem::path& path) {
  save_through(std::make_shared<RunWriter>(path, Existing::overwrite));
}

void Document::save_through(const std::shared_ptr<RunWriter>& writer) {
  if (saving() || !has_model()) return;
  saving_writer_ = writer;
  // A run that is training has moved on by the time that it is saved.
  saving_edits_ = training_ ? -1 : edits_;
  if (runner_) {
    runner_->save(writer);
  } else {
    writing_.start(
        [run = run_, writer](const Progress&) {
          writer->save(run);
          return writer->path();
        },
        [this](const std::filesystem::path& written) { finish_saving(written); });
  }
  emit changed();
}

void Document::finish_saving(const std::filesystem::path& path) {
  if (!saving()) return;
  file_ = path;
  writer_ = saving_writer_;
  saved_edits_ = *std::exchange(saving_edits_, std::nullopt);
  if (autosave_) run_in_background([autosave = autosave_] { QFile::remove(autosave->path()); });
  emit changed();
  emit saved();
}

bool Document::rescue() {
  if (!modified()) return false;
  if (!autosave_) autosave_ = std::make_shared<Autosave>();
  autosave_->keep(true);
  if (runner_) {
    runner_->pause();
    runner_->save(autosave_->writer());
    runner_->flush();
  } else {
    autosave_->writer()->save(run_);
  }
  return true;
}

}  // namespace patchscope
