#pragma once

#include <QDir>
#include <QLockFile>
#include <filesystem>
#include <memory>
#include <vector>

namespace patchscope {

class RunWriter;

/// The place where one open run is saved from time to time. A lock marks it as in use, and it is
/// removed with this object, so a file with no living owner is work that was lost.
class Autosave {
 public:
  /// A new place in the user's data folder.
  Autosave();
  explicit Autosave(const QString& folder);
  ~Autosave();
  Autosave(const Autosave&) = delete;
  Autosave& operator=(const Autosave&) = delete;

  /// Takes over the files whose owners are gone. They are kept until keep(false).
  static std::vector<std::shared_ptr<Autosave>> abandoned();

  std::filesystem::path path() const { return folder_.filesystemPath() / "run.h5"; }
  const std::shared_ptr<RunWriter>& writer() const { return writer_; }
  /// Whether the file stays for the next start.
  void keep(bool kept) { kept_ = kept; }

 private:
  QDir folder_;  ///< Of its own, so that a temporary file left by a kill goes with it.
  QLockFile lock_;
  std::shared_ptr<RunWriter> writer_;
  bool kept_ = false;
};

}  // namespace patchscope
