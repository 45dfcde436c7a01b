#include "ui/export/file_choice.h"

#include <QFileDialog>
#include <QSettings>

namespace patchscope {
namespace {

constexpr char kFolderKey[] = "export/folder";

QString suffix_of(const QString& filter) { return filter.section("*.", 1, 1).section(')', 0, 0); }

QFileDialog* saving_dialog(QWidget& parent, const PathChosen& chosen) {
  auto* dialog = new QFileDialog(&parent, "Export", QSettings().value(kFolderKey).toString());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  QObject::connect(dialog, &QFileDialog::fileSelected, &parent, [chosen](const QString& file) {
    QSettings().setValue(kFolderKey, QFileInfo(file).absolutePath());
    chosen(QFile::encodeName(file).toStdString());
  });
  return dialog;
}

/// A run's name may hold anything.
QString as_file_name(QString name) { return name.replace('/', '-').replace('.', '-').simplified(); }

}  // namespace

void choose_file(QWidget& parent, const QString& name, const QStringList& filters,
                 const PathChosen& chosen) {
  QFileDialog* dialog = saving_dialog(parent, chosen);
  dialog->setNameFilters(filters);
  dialog->setDefaultSuffix(suffix_of(filters.front()));
  QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& filter) {
    dialog->setDefaultSuffix(suffix_of(filter));
  });
  dialog->selectFile(as_file_name(name) + "." + dialog->defaultSuffix());
  dialog->open();
}

void choose_folder(QWidget& parent, const QString& name, const PathChosen& chosen) {
  QFileDialog* dialog = saving_dialog(parent, chosen);
  dialog->setLabelText(QFileDialog::FileName, "New folder:");
  dialog->selectFile(as_file_name(name));
  dialog->open();
}

}  // namespace patchscope
