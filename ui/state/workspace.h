#pragma once

#include <QObject>
#include <QVariantMap>
#include <vector>

#include "ui/state/document.h"
#include "ui/state/selection.h"

namespace patchscope {

class OpenStudy;

/// The open runs and study, the run that the pages show, and what is selected in it.
class Workspace : public QObject {
  Q_OBJECT

 public:
  explicit Workspace(QObject* parent = nullptr) : QObject(parent) {}

  /// In the order in which they were opened. To keep one for later, use a QPointer.
  const std::vector<Document*>& documents() const { return documents_; }
  /// Null while nothing is open.
  Document* current() const { return current_; }
  void set_current(Document* document);
  /// Numbers its name if that is taken. It becomes current only if nothing else is open. A copy
  /// that it forks is added too, and becomes current.
  Document* add(std::unique_ptr<Document> document);
  /// Without asking.
  void close(Document* document);

  /// Null if none is open.
  OpenStudy* study() const { return study_; }
  /// Closes the one before.
  void set_study(std::unique_ptr<OpenStudy> study);
  /// The same run with other seeds, among the open runs and the study's finished ones.
  std::vector<Run> other_seeds(const Run& run) const;

  /// The choices on the Compare page, which are reopened with the runs.
  const QVariantMap& comparison() const { return comparison_; }
  void keep_comparison(QVariantMap choices) { comparison_ = std::move(choices); }

  const Selection& selection() const { return selection_; }
  void select(const Selection& selection);
  void select_filter(int bank, int filter);
  void select_group(int grouping, int group);
  void select_patch(int patch);

 signals:
  void added(patchscope::Document* document);
  /// A run was added or closed.
  void documents_changed();
  void current_changed();
  /// Document::changed() of the current run, or another became current.
  void changed();
  void selection_changed();
  /// A study was opened or closed, or its folder was read again.
  void study_changed();
  /// comparison() has been read back, for the page to take up.
  void comparison_restored();
  /// An edit was undone, but the model has learned under it since `before`.
  void undone(patchscope::Document* document, const patchscope::SnapshotPtr& before);

  // Anyone may emit these, and the window answers, asking first if work would be lost.
  void request_reset(patchscope::Document* document);
  /// To train on from the moment shown, in place of all that came after it.
  void request_resume(patchscope::Document* document);
  void request_close(patchscope::Document* document);
  /// These show the dialogs for opening runs, and a study.
  void request_open();
  void request_open_study();
  void request_run(const std::filesystem::path& file);
  /// Brings a page to the front, by its title.
  void request_page(const QString& title);

 private:
  void follow_current();

  std::vector<Document*> documents_;
  Document* current_ = nullptr;
  int generation_ = 0;
  Selection selection_;
  OpenStudy* study_ = nullptr;
  QVariantMap comparison_;
};

}  // namespace patchscope
