#include "core/base/file_claim.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <mutex>
#include <random>
#include <set>

#include "core/base/error.h"
#include "core/base/process.h"
#include "core/base/protected_files.h"

namespace patchscope {
namespace {

namespace fs = std::filesystem;

// The lock file is a row of slots, each with a lock of its own.
constexpr int kSlotBytes = 256;
constexpr int kDoorSlot = 0;       // Held for a moment by a claim that begins or ends.
constexpr int kPresenceSlot = 1;   // Shared by all claims, so that the last can remove the file.
constexpr int kDraftSlot = 2;      // Held by a Draft, and holds its number.
constexpr int kFirstPartSlot = 3;  // Each part's slot holds a description of its holder.

struct Claims {
  std::mutex mutex;
  std::set<const FileClaim*> living;
};

/// Never destroyed, because a static object may hold a claim.
Claims& claims() {
  static auto* const all = new Claims;
  return *all;
}

[[noreturn]] void refuse_to_write(const fs::path& path, std::string_view cause) {
  throw InputError(fmt::format("Cannot write {}: {}.", path.string(), cause));
}

/// These locks belong to the open file and not to the process, so they keep threads apart too.
/// Returns 0 or the error.
int lock_slot(int file, int slot, short type, int command = F_OFD_SETLK) {
  // The order of these fields differs between systems, which rules out designated initialisers.
  struct flock range {};
  range.l_type = type;
  range.l_whence = SEEK_SET;
  range.l_start = slot * kSlotBytes;
  range.l_len = kSlotBytes;
  while (fcntl(file, command, &range) != 0) {
    if (errno != EINTR) return errno;
  }
  return 0;
}

bool is_held_by_another(int error) { return error == EAGAIN || error == EACCES; }

std::string slot_text(int file, int slot) {
  std::array<char, kSlotBytes + 1> text{};
  return pread(file, text.data(), kSlotBytes, slot * kSlotBytes) > 0 ? text.data() : "";
}

/// The text is only a courtesy to later writers, so a full disk is no reason to fail here.
void set_slot_text(int file, int slot, std::string text) {
  text.resize(kSlotBytes);
  std::ignore = pwrite(file, text.data(), kSlotBytes, slot * kSlotBytes);
}

std::string describe_this_process(std::string_view activity) {
  std::array<char, 65> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format("{}{}{} (process {} on {})", program_name(), activity.empty() ? "" : " ",
                     activity, getpid(), host.data());
}

bool is_still_at(int file, const fs::path& path) {
  struct stat open {};
  struct stat named {};
  return fstat(file, &open) == 0 && stat(path.c_str(), &named) == 0 && open.st_ino == named.st_ino;
}

}  // namespace

FileClaim::FileClaim(const fs::path& path, Parts parts, std::string_view activity) : named_(path) {
  if (parts == kWhole) ProtectedFiles::refuse({&path, 1});
  std::error_code error;
  // A link is written through, as it would be without the renaming.
  target_ = fs::weakly_canonical(path, error);
  if (error) refuse_to_write(path, error.message());
  const fs::file_status status = fs::status(target_, error);
  if (fs::is_directory(status)) refuse_to_write(path, "it is a folder");
  if (fs::is_other(status)) refuse_to_write(path, "it is not a regular file");
  if (fs::exists(status) && access(target_.c_str(), W_OK) != 0) {
    refuse_to_write(path, std::strerror(errno));
  }

  // The name itself may be as long as a name can be, and leave no room for more.
  const std::string name = target_.filename();
  const auto* bytes = reinterpret_cast<const Bytef*>(name.data());
  prefix_ = target_.parent_path() / fmt::format(".patchscope-{:08x}{:08x}",
                                                crc32_z(0, bytes, name.size()),
                                                adler32_z(1, bytes, name.size()));
  enter();
  try {
    take(parts, activity);
  } catch (...) {
    leave();
    throw;
  }
  lock_slot(lock_, kDoorSlot, F_UNLCK);
  const std::lock_guard lock(claims().mutex);
  claims().living.insert(this);
}

FileClaim::~FileClaim() {
  const std::lock_guard lock(claims().mutex);
  claims().living.erase(this);
  leave();
}

void FileClaim::abandon_all() {
  claims().mutex.lock();
  for (const FileClaim* claim : claims().living) claim->leave();
}

void FileClaim::enter() {
  const std::string path = prefix_ + ".lock";
  // The last holder may remove the lock file between our opening it and our locking it.
  do {
    if (lock_ >= 0) close(lock_);
    lock_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (lock_ < 0) refuse_to_write(named_, std::strerror(errno));
    has_locks_ = lock_slot(lock_, kDoorSlot, F_WRLCK, F_OFD_SETLKW) == 0;
  } while (has_locks_ && !is_still_at(lock_, path));
  // Or a killed holder would lock out the other users of a shared folder.
  fchmod(lock_, 0666);
  lock_slot(lock_, kPresenceSlot, F_RDLCK);
}

void FileClaim::take(Parts parts, std::string_view activity) const {
  for (int slot = kFirstPartSlot; parts != 0; ++slot, parts >>= 1) {
    if ((parts & 1) == 0) continue;
    if (is_held_by_another(lock_slot(lock_, slot, F_WRLCK))) {
      throw FileHeld(fmt::format(
          "Cannot write {}: it is held by {}. Wait for that to end, or write to another file.",
          named_.string(), slot_text(lock_, slot)));
    }
    set_slot_text(lock_, slot, describe_this_process(activity));
  }
}

void FileClaim::release(Parts parts) const {
  for (int slot = kFirstPartSlot; parts != 0; ++slot, parts >>= 1) {
    if ((parts & 1) != 0) lock_slot(lock_, slot, F_UNLCK);
  }
}

void FileClaim::leave() const {
  lock_slot(lock_, kDoorSlot, F_WRLCK, F_OFD_SETLKW);
  if (!is_held_by_another(lock_slot(lock_, kPresenceSlot, F_WRLCK))) {
    remove_abandoned_draft();
    unlink((prefix_ + ".lock").c_str());
  }
  // Closing is not enough while a child process that is about to start has a copy of the file.
  release(kWhole);
  lock_slot(lock_, kPresenceSlot, F_UNLCK);
  lock_slot(lock_, kDoorSlot, F_UNLCK);
  close(lock_);
}

fs::path FileClaim::draft_path(std::uint64_t number) const {
  return fmt::format("{}-{:016x}{}", prefix_, number, named_.extension().string());
}

void FileClaim::remove_abandoned_draft() const {
  const std::string number = slot_text(lock_, kDraftSlot);
  // Without locks, its writer may be alive.
  if (number.empty() || !has_locks_) return;
  std::error_code ignored;
  fs::remove_all(draft_path(std::strtoull(number.c_str(), nullptr, 10)), ignored);
}

Draft::Draft(const FileClaim& claim) : claim_(claim) {
  lock_slot(claim.lock_, kDraftSlot, F_WRLCK, F_OFD_SETLKW);
  claim.remove_abandoned_draft();
  // Not the process's number, which is often the same in two containers that share a folder.
  std::random_device entropy;
  const std::uint64_t number = std::uniform_int_distribution<std::uint64_t>()(entropy);
  set_slot_text(claim.lock_, kDraftSlot, std::to_string(number));
  path_ = claim.draft_path(number);
  const int file = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) {
    const std::string cause = std::strerror(errno);
    lock_slot(claim.lock_, kDraftSlot, F_UNLCK);
    refuse_to_write(claim.named_, cause);
  }
  close(file);
  take_permissions();
}

Draft::~Draft() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  lock_slot(claim_.lock_, kDraftSlot, F_UNLCK);
}

void Draft::write(std::string_view bytes) const {
  std::ofstream file(path_, std::ios::binary);
  file.write(bytes.data(), std::ssize(bytes));
  file.close();
  if (!file) refuse_to_write(claim_.named_, std::strerror(errno));
}

void Draft::commit() const {
  // A library may have written another file and renamed it to this one's name.
  const int file = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  const int error = file >= 0 && fsync(file) == 0 ? 0 : errno;
  if (file >= 0) close(file);
  if (error != 0) refuse_to_write(claim_.named_, std::strerror(error));
  take_permissions();
  if (rename(path_.c_str(), claim_.target_.c_str()) != 0) {
    refuse_to_write(claim_.named_, std::strerror(errno));
  }
}

void Draft::take_permissions() const {
  std::error_code error;
  const fs::file_status old = fs::status(claim_.target_, error);
  if (fs::exists(old)) fs::permissions(path_, old.permissions(), error);
}

}  // namespace patchscope
