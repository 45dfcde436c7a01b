#include "ui/state/autosave.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

#include "ui/text.h"

namespace patchscope {
namespace {

QDir autosave_folder() {
  QDir folder(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/autosave");
  folder.mkpath(".");
  return folder;
}

}  // namespace

Autosave::Autosave()
    : Autosave(autosave_folder().filesystemPath() /
               (QUuid::createUuid().toString(QUuid::Id128).toStdString() + ".h5")) {}

Autosave::Autosave(std::filesystem::path path)
    : path_(std::move(path)), lock_(to_qt(path_.string()) + ".lock") {
  // A lock is stale when its process is gone, never because of its age.
  lock_.setStaleLockTime(0);
  lock_.tryLock();
}

Autosave::~Autosave() {
  if (!kept_) QFile::remove(path_);
}

std::vector<std::shared_ptr<Autosave>> Autosave::abandoned() {
  std::vector<std::shared_ptr<Autosave>> found;
  for (const QFileInfo& file : autosave_folder().entryInfoList({"*.h5"}, QDir::Files, QDir::Time)) {
    auto autosave = std::make_shared<Autosave>(file.filesystemFilePath());
    autosave->keep(true);
    if (autosave->lock_.isLocked()) found.push_back(std::move(autosave));
  }
  return found;
}

}  // namespace patchscope
