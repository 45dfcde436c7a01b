#pragma once

#include <memory>

#include "app/options.h"
#include "core/storage/run_writer.h"

namespace patchscope {

/// `--out` and `--overwrite`, for a subcommand that writes a run file. Call one of the functions
/// below before any work: they refuse an output that exists, is an input or has another writer.
class RunOutput {
 public:
  explicit RunOutput(const char* command) : command_(command) {}

  void declare(Options& options, const std::string& help);
  /// Empty if there was no `--out`, and nothing has been loaded.
  const std::filesystem::path& path() const { return path_; }

  /// For a new file.
  void reserve();
  /// For a change to `part` of the run in `source`, which is saved in place unless `--out` names
  /// another file.
  Run load(const std::filesystem::path& source, RunPart part);

  const std::shared_ptr<RunWriter>& writer() const { return writer_; }

 private:
  const char* command_;
  std::filesystem::path path_;
  bool overwrite_ = false;
  std::shared_ptr<RunWriter> writer_;
};

}  // namespace patchscope
