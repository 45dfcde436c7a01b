#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string_view>
#include <tuple>

#include "core/base/error.h"
#include "core/base/file_claim.h"
#include "core/storage/run_file.h"

namespace patchscope {

/// The message leaves it to the caller to say how to ask for overwriting.
class FileExists : public InputError {
 public:
  using InputError::InputError;
};

/// What two programs can work on in one run file at the same time.
enum class RunPart : FileClaim::Parts {
  model = 1,  ///< Training, and the stack of RBMs, which is of no use once the model has moved on.
  accuracy = 2,
};

/// Saves one run to one file, as often as need be, and never at the cost of anybody's work. A save
/// takes in what others have put in the file since the last one, and fails if both sides changed
/// the same thing. Any thread may use it. It throws InputError.
class RunWriter {
 public:
  /// For a run that is not in the file yet. Nothing is touched until the next call.
  explicit RunWriter(std::filesystem::path path, Existing existing = Existing::refuse);
  /// For a run that was just read from the file, with Reading::everything.
  RunWriter(std::filesystem::path path, const Run& as_read);

  const std::filesystem::path& path() const { return path_; }

  // Before long work, call one of these two. They fail now if saving would, and keep rival writers
  // out for as long as this object lives. `activity` tells those who is at work.
  void reserve(std::string_view activity);
  Run load_to_change(RunPart part, std::string_view activity);

  /// Atomic: the file is either as it was or complete. If a program that ignores claims has spoilt
  /// a reserved file, the run goes to a new file beside it, which the error names.
  ///
  /// Without `run.checkpoint` the file does not resume exactly, so save a run that has a Runner
  /// through Runner::save.
  void save(const Run& run);

 private:
  /// A file's inode, time and size.
  using Stamp = std::tuple<std::uint64_t, std::int64_t, std::int64_t>;

  static std::optional<Stamp> stamp_of(const std::filesystem::path& file);
  void write(const FileClaim& claim, const Run& run);
  Run with_changes_on_disk(const Run& run) const;
  std::filesystem::path save_beside(const Run& run);

  const std::filesystem::path path_;
  const Existing existing_ = Existing::refuse;
  std::mutex mutex_;
  std::optional<FileClaim> claim_;
  /// The run as this writer last read it or was given it. Changes are measured from here.
  std::optional<Run> base_;
  /// What the file held at `stamp_`, which saves reading it again.
  Run on_disk_;
  std::optional<Stamp> stamp_;
  std::unique_ptr<RunWriter> spare_;
};

}  // namespace patchscope
