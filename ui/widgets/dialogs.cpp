#include "ui/widgets/dialogs.h"

#include <QFileDialog>
#include <QSettings>

namespace patchscope {
namespace {

constexpr int kRecentRuns = 8;

PathList chosen_paths(QFileDialog& dialog) {
  dialog.setDirectory(QSettings().value("folder", QDir::currentPath()).toString());
  if (dialog.exec() != QDialog::Accepted) return {};
  QSettings().setValue("folder", dialog.directory().absolutePath());
  PathList paths;
  for (const QString& name : dialog.selectedFiles()) paths.emplace_back(name.toStdString());
  return paths;
}

PathList ask_to_open(QWidget& parent, const QString& title, QFileDialog::FileMode mode,
                     const QString& filter) {
  QFileDialog dialog(&parent, title);
  dialog.setFileMode(mode);
  if (!filter.isEmpty()) dialog.setNameFilters({filter, QObject::tr("All files (*)")});
  return chosen_paths(dialog);
}

}  // namespace

PathList ask_for_runs(QWidget& parent) {
  return ask_to_open(parent, QObject::tr("Open runs"), QFileDialog::ExistingFiles,
                     QObject::tr("Patchscope runs (*.h5 *.hdf5)"));
}

PathList ask_for_data_files(QWidget& parent) {
  return ask_to_open(parent, QObject::tr("Open images or arrays"), QFileDialog::ExistingFiles, {});
}

PathList ask_for_data_folder(QWidget& parent) {
  return ask_for_folder(parent, QObject::tr("Open a folder of images"));
}

PathList ask_for_folder(QWidget& parent, const QString& title) {
  return ask_to_open(parent, title, QFileDialog::Directory, {});
}

PathList ask_for_settings_file(QWidget& parent) {
  return ask_to_open(parent, QObject::tr("Load settings"), QFileDialog::ExistingFile,
                     QObject::tr("Settings (*.toml)"));
}

std::filesystem::path ask_where_to_save(QWidget& parent, const QString& title, const QString& name,
                                        const QString& suffix) {
  QFileDialog dialog(&parent, title, {}, "*." + suffix);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(suffix);
  dialog.selectFile(QString(name).replace('/', '-') + "." + suffix);
  const PathList paths = chosen_paths(dialog);
  return paths.empty() ? std::filesystem::path() : paths.front();
}

QStringList recent_runs() { return QSettings().value("recent").toStringList(); }

void remember_run(const std::filesystem::path& file) {
  QStringList runs = recent_runs();
  runs.prepend(QFileInfo(file).absoluteFilePath());
  runs.removeDuplicates();
  QSettings().setValue("recent", QStringList(runs.mid(0, kRecentRuns)));
}

}  // namespace patchscope
