#include "ui/window/saver.h"

#include <QFileInfo>
#include <QMessageBox>
#include <QPushButton>

#include "core/base/atomic_file.h"
#include "core/config/schema.h"
#include "core/storage/run_writer.h"
#include "ui/state/file_watch.h"
#include "ui/text.h"
#include "ui/widgets/dialogs.h"
#include "ui/window/last_runs.h"

namespace patchscope {
namespace {

constexpr int kLongestFileName = 60;

/// Neither on the disk nor among `taken`.
std::filesystem::path unused_run_file(const std::filesystem::path& folder, QString name,
                                      const PathList& taken) {
  name = name.left(kLongestFileName).replace('/', '-');
  if (name.startsWith('.')) name.prepend("run");
  std::filesystem::path file = folder / (name + ".h5").toStdString();
  for (int number = 2; QFileInfo(file).exists() || std::ranges::count(taken, file) > 0; ++number) {
    file = folder / (name + QStringLiteral(" (%1).h5").arg(number)).toStdString();
  }
  return file;
}

}  // namespace

bool Saver::save(Document& document) {
  if (document.file().empty()) return save_as(document);
  document.save();
  return true;
}

bool Saver::save_as(Document& document) {
  const std::filesystem::path file =
      ask_where_to_save(window_, tr("Save the run"), document.name(), "h5");
  if (file.empty()) return false;
  if (!document.findChild<FileWatch*>()) new FileWatch(document);
  document.save_as(file);
  return true;
}

void Saver::save_all(Workspace& workspace) {
  const auto needs_file = [](const Document* document) {
    return document->modified() && document->file().empty();
  };
  PathList folder;
  if (std::ranges::any_of(workspace.documents(), needs_file)) {
    folder = ask_for_folder(window_, tr("Save the new runs in"));
    if (folder.empty()) return;
  }
  PathList taken;
  for (Document* document : workspace.documents()) {
    if (!document->modified()) continue;
    connect(
        document, &Document::saved, &workspace, [&workspace] { LastRuns::remember(workspace); },
        Qt::SingleShotConnection);
    if (!needs_file(document)) {
      document->save();
    } else if (!folder.empty()) {
      taken.push_back(unused_run_file(folder.front(), document->name(), taken));
      if (!document->findChild<FileWatch*>()) new FileWatch(*document);
      document->save_through(std::make_shared<RunWriter>(taken.back()));
    }
  }
  LastRuns::remember(workspace);
}

void Saver::save_settings(const Document& document) {
  const std::filesystem::path file =
      ask_where_to_save(window_, tr("Save settings"), document.name(), "toml");
  if (file.empty()) return;
  try {
    write_file(file, to_toml(document.settings()));
  } catch (const InputError& error) {
    notice_.warn(to_qt(error.what()));
    notice_.offer(tr("Dismiss"), nullptr);
  }
}

void Saver::guard(std::vector<QPointer<Document>> documents, const std::function<void()>& proceed) {
  std::erase_if(documents, [](const QPointer<Document>& document) {
    return !document || !(document->modified() || document->saving());
  });
  if (documents.empty()) return proceed();

  Document& document = *documents.back();
  if (!document.saving()) {
    switch (ask(document, documents.size() > 1)) {
      case Answer::cancel:
        return;
      case Answer::discard_all:
        return proceed();
      case Answer::discard:
        documents.pop_back();
        return guard(documents, proceed);
      case Answer::save:
        document.pause();
        if (!save(document)) return;
    }
  }
  // It goes on when the file is on the disk, and not if saving fails.
  auto* waiter = new QObject(this);
  connect(&document, &Document::problem, waiter, &QObject::deleteLater);
  connect(
      &document, &Document::saved, waiter,
      [this, waiter, documents, proceed] {
        waiter->deleteLater();
        guard(documents, proceed);
      },
      static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
}

Saver::Answer Saver::ask(const Document& document, bool others) {
  QMessageBox box(QMessageBox::NoIcon, tr("Unsaved run"),
                  tr("Save “%1” first?\n\nIf you discard it, what it has learned since it was last "
                     "saved is lost.")
                      .arg(document.name()),
                  QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
  box.setTextFormat(Qt::PlainText);
  box.button(QMessageBox::Discard)->setText(tr("&Discard"));
  if (others) box.addButton(QMessageBox::NoToAll)->setText(tr("Discard &All"));
  switch (box.exec()) {
    case QMessageBox::Save:
      return Answer::save;
    case QMessageBox::Discard:
      return Answer::discard;
    case QMessageBox::NoToAll:
      return Answer::discard_all;
    default:
      return Answer::cancel;
  }
}

}  // namespace patchscope
