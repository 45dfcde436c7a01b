#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/base/error.h"

namespace patchscope {

/// Another writer has claimed the file.
class FileHeld : public InputError {
 public:
  using InputError::InputError;
};

/// The right to write a file, or some parts of it, which no other thread or process has meanwhile.
/// Every writer takes one, and then writes through a Draft.
///
/// It is a lock on a hidden file beside the target. So readers never meet it, and the system drops
/// it when its holder is killed. On a file system without locks every claim is granted.
class FileClaim {
 public:
  /// One bit for each part. What the parts are is up to the file's writers.
  using Parts = unsigned;
  static constexpr Parts kWhole = 0b1111;

  /// Never waits for another holder. Throws FileHeld if one has any of `parts`, and says who, or
  /// InputError if the file cannot be written. To replace a protected file whole is refused too.
  /// `activity`, such as "train", is for the message that others will get.
  explicit FileClaim(const std::filesystem::path& path, Parts parts = kWhole,
                     std::string_view activity = {});
  ~FileClaim();
  FileClaim(const FileClaim&) = delete;
  FileClaim& operator=(const FileClaim&) = delete;

  void release(Parts parts) const;

  /// For a process that is about to end without unwinding: removes its drafts and lock files. A
  /// thread that then begins or ends a claim waits for ever.
  static void abandon_all();

 private:
  friend class Draft;

  void enter();
  void take(Parts parts, std::string_view activity) const;
  void leave() const;
  std::filesystem::path draft_path(std::uint64_t number) const;
  void remove_abandoned_draft() const;

  std::filesystem::path named_;
  std::filesystem::path target_;  ///< Where the links lead.
  std::string prefix_;            ///< Of the paths of the lock file and the drafts.
  int lock_ = -1;
  bool has_locks_ = true;
};

/// The next contents of a claimed file, under a hidden name with the same extension. It goes away
/// unless it is committed; after a kill, the file's next writer removes it.
///
/// The holders of different parts wait for each other's drafts. So what a writer reads from the
/// file while it has a Draft is still true when it commits.
class Draft {
 public:
  /// Makes an empty file. All of this throws InputError, which names the claimed file.
  explicit Draft(const FileClaim& claim);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const std::filesystem::path& path() const { return path_; }
  void write(std::string_view bytes) const;
  /// Flushes the draft to the disk, and renames it over the claimed file.
  void commit() const;

 private:
  void take_permissions() const;

  const FileClaim& claim_;
  std::filesystem::path path_;
};

}  // namespace patchscope
