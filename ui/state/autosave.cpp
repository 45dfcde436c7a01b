#include "ui/state/autosave.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

#include "core/storage/run_writer.h"

namespace patchscope {
namespace {

QDir autosave_root() {
  return {QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/autosave"};
}

}  // namespace

Autosave::Autosave()
    : Autosave(autosave_root().filePath(QUuid::createUuid().toString(QUuid::Id128))) {}

Autosave::Autosave(const QString& folder)
    : folder_(folder),
      lock_(folder + ".lock"),
      writer_(std::make_shared<RunWriter>(path(), Existing::overwrite)) {
  autosave_root().mkpath(".");
  // A lock is stale when its process is gone, never because of its age.
  lock_.setStaleLockTime(0);
  if (lock_.tryLock()) folder_.mkpath(".");
}

Autosave::~Autosave() {
  if (lock_.isLocked() && !kept_) folder_.removeRecursively();
}

std::vector<std::shared_ptr<Autosave>> Autosave::abandoned() {
  std::vector<std::shared_ptr<Autosave>> found;
  for (const QFileInfo& folder : autosave_root().entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
    auto autosave = std::make_shared<Autosave>(folder.filePath());
    if (!autosave->lock_.isLocked() || !QFile::exists(autosave->path())) continue;
    autosave->keep(true);
    found.push_back(std::move(autosave));
  }
  return found;
}

}  // namespace patchscope
