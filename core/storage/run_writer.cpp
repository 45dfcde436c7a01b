#include "core/storage/run_writer.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "core/run/applied.h"
#include "core/storage/encode_run.h"
#include "core/storage/merge.h"

namespace patchscope {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds kPatienceWithEditors{700};

/// h5py and MATLAB edit a file in place, under HDF5's own lock. An edit that overlapped a save
/// would go to the file that is being replaced, so this keeps editors out. It lets readers in.
class NoEditors {
 public:
  explicit NoEditors(const fs::path& path) : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    const auto deadline = std::chrono::steady_clock::now() + kPatienceWithEditors;
    while (file_ >= 0 && flock(file_, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      if (std::chrono::steady_clock::now() > deadline) {
        close(file_);
        throw Conflict("another program, such as h5py, has it open for writing");
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }
  NoEditors(const NoEditors&) = delete;
  NoEditors& operator=(const NoEditors&) = delete;
  ~NoEditors() {
    if (file_ >= 0) close(file_);
  }

 private:
  int file_;
};

FileExists file_exists(const fs::path& path) {
  return FileExists(fmt::format("{} exists already.", path.string()));
}

InputError cannot_save(const fs::path& path, const Conflict& conflict, std::string_view next) {
  return InputError(fmt::format("Cannot write {}: {}. {}", path.string(), conflict.what(), next));
}

Run without_checkpoint(Run run) {
  run.checkpoint = nullptr;
  return run;
}

FileClaim::Parts changed_parts(const Run& base, const Run& run) {
  const auto changed = [&](const char* name) {
    return extra_of(base, name) != extra_of(run, name);
  };
  const auto bit = [](RunPart part, bool set) {
    return set ? static_cast<FileClaim::Parts>(part) : 0;
  };
  return bit(RunPart::model, !same_moment(base, run) || changed(kStackExtra)) |
         bit(RunPart::accuracy, changed(kClassificationExtra));
}

}  // namespace

RunWriter::RunWriter(fs::path path, Existing existing)
    : path_(std::move(path)), existing_(existing) {}

RunWriter::RunWriter(fs::path path, const Run& as_read)
    : path_(std::move(path)), base_(without_checkpoint(as_read)) {}

std::optional<RunWriter::Stamp> RunWriter::stamp_of(const fs::path& file) {
  struct stat status {};
  std::error_code failed;
  const fs::file_time_type written = fs::last_write_time(file, failed);
  if (failed || stat(file.c_str(), &status) != 0) return std::nullopt;
  return Stamp{status.st_ino, written.time_since_epoch().count(), status.st_size};
}

void RunWriter::reserve(std::string_view activity) {
  const std::lock_guard lock(mutex_);
  claim_.emplace(path_, FileClaim::kWhole, activity);
  if (existing_ == Existing::refuse && stamp_of(path_)) throw file_exists(path_);
}

Run RunWriter::load_to_change(RunPart part, std::string_view activity) try {
  const std::lock_guard lock(mutex_);
  // A file that is not there gets the reader's message.
  if (!stamp_of(path_)) load_run(path_);
  claim_.emplace(path_, static_cast<FileClaim::Parts>(part), activity);
  const NoEditors reading(path_);
  stamp_ = stamp_of(path_);
  Run run = load_run(path_);
  base_ = on_disk_ = without_checkpoint(run);
  return run;
} catch (const Conflict& conflict) {
  throw cannot_save(path_, conflict, "Close it there first.");
}

void RunWriter::save(const Run& run) {
  const std::lock_guard lock(mutex_);
  try {
    if (!claim_)
      return write(FileClaim(path_, base_ ? changed_parts(*base_, run) : FileClaim::kWhole), run);
    const bool first = !base_;
    write(*claim_, run);
    // The file holds this run now, so others may add to it.
    if (first) claim_->release(~static_cast<FileClaim::Parts>(RunPart::model) & FileClaim::kWhole);
  } catch (const Conflict& conflict) {
    if (!claim_) throw cannot_save(path_, conflict, "Save under another name.");
    throw cannot_save(path_, conflict,
                      fmt::format("This run is saved as {} instead.", save_beside(run).string()));
  }
}

void RunWriter::write(const FileClaim& claim, const Run& run) {
  const Draft draft(claim);
  const NoEditors saving(path_);
  const Run whole = with_changes_on_disk(run);
  draft.write(encode_run(whole, path_).text());
  const std::optional<Stamp> stamp = stamp_of(draft.path());
  draft.commit();
  base_ = without_checkpoint(run);
  on_disk_ = without_checkpoint(whole);
  // Another writer's model has to be read again next time, for its checkpoint.
  stamp_ = whole.latest == run.latest ? stamp : std::nullopt;
}

Run RunWriter::with_changes_on_disk(const Run& run) const {
  const std::optional<Stamp> stamp = stamp_of(path_);
  if (!stamp || (!base_ && existing_ == Existing::overwrite)) return run;
  if (base_ && stamp == stamp_) return merge_runs(*base_, run, on_disk_);

  std::optional<Run> theirs;
  try {
    theirs = load_run(path_);
  } catch (const InputError&) {
    if (base_) throw Conflict("it has been damaged or replaced since it was read");
  }
  if (base_) return merge_runs(*base_, run, *theirs);
  if (theirs && same_moment(run, *theirs))
    return merge_runs({.latest = run.latest, .patches = run.patches, .changes = run.changes}, run,
                      *theirs);
  if (claim_) throw Conflict("another program has made a file of that name");
  throw file_exists(path_);
}

fs::path RunWriter::save_beside(const Run& run) {
  for (int number = 1; !spare_; ++number) {
    fs::path name = path_;
    name.replace_extension(fmt::format(".rescued-{}{}", number, path_.extension().string()));
    if (!stamp_of(name)) spare_ = std::make_unique<RunWriter>(name);
  }
  spare_->save(run);
  return spare_->path();
}

void save_run(const fs::path& path, const Run& run, Existing existing) {
  RunWriter(path, existing).save(run);
}

}  // namespace patchscope
