#include "core/base/atomic_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/base/error.h"
#include "core/base/protected_files.h"

namespace patchscope {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_to_write(const fs::path& path, std::string_view cause) {
  throw InputError(fmt::format("Cannot write {}: {}.", path.string(), cause));
}

/// An empty file beside its target, which goes away unless it is committed.
class Temporary {
 public:
  // A link is written through, as it would be without the renaming.
  explicit Temporary(const fs::path& named) : named_(named) {
    ProtectedFiles::refuse({&named, 1});
    std::error_code error;
    target_ = fs::weakly_canonical(named, error);
    if (error) refuse_to_write(named, error.message());
    const fs::file_status status = fs::status(target_, error);
    if (fs::is_directory(status)) refuse_to_write(named, "it is a folder");
    if (fs::is_other(status)) refuse_to_write(named, "it is not a regular file");
    if (fs::exists(status) && access(target_.c_str(), W_OK) != 0) fail();

    static std::atomic<int> serial = 0;
    path_ = target_.parent_path() /
            fmt::format(".patchscope-{}-{}{}", getpid(), serial++, named.extension().string());
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor_ < 0) fail();
    take_permissions();
  }
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary() {
    close(descriptor_);
    unlink(path_.c_str());
  }

  const fs::path& path() const { return path_; }

  void commit() {
    // A library may have written another file and renamed it to this one's name.
    close(descriptor_);
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    take_permissions();
    if (descriptor_ < 0 || fsync(descriptor_) != 0) fail();
    if (rename(path_.c_str(), target_.c_str()) != 0) fail();
  }

 private:
  void take_permissions() const {
    std::error_code error;
    const fs::file_status old = fs::status(target_, error);
    if (fs::exists(old)) fs::permissions(path_, old.permissions(), error);
  }

  [[noreturn]] void fail() const { refuse_to_write(named_, std::strerror(errno)); }

  fs::path named_;
  fs::path target_;
  fs::path path_;
  int descriptor_ = -1;
};

}  // namespace

void write_atomically(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  Temporary temporary(path);
  write(temporary.path());
  temporary.commit();
}

void write_file(const fs::path& path, std::string_view bytes) {
  write_atomically(path, [&](const fs::path& temporary) {
    std::ofstream file(temporary, std::ios::binary);
    file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    file.close();
    if (!file) refuse_to_write(path, std::strerror(errno));
  });
}

void require_writable(const fs::path& path) { const Temporary trial(path); }

}  // namespace patchscope
