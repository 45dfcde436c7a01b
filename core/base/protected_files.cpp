#include "core/base/protected_files.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>

#include "core/base/error.h"

namespace patchscope {
namespace {

namespace fs = std::filesystem;

struct Protections {
  std::mutex mutex;
  std::vector<const ProtectedFiles*> living;
};

/// Never destroyed, because a library user's static object may hold a run.
Protections& protections() {
  static auto* const all = new Protections;
  return *all;
}

/// The same for every path and link that leads to one file.
using Inode = std::pair<dev_t, ino_t>;

std::optional<Inode> inode_of(const fs::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return Inode{status.st_dev, status.st_ino};
}

bool in_same_folder(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(fs::absolute(a).parent_path(), fs::absolute(b).parent_path(), missing);
}

}  // namespace

std::string file_hash(const fs::path& file) {
  std::error_code missing;
  if (!fs::is_regular_file(file, missing)) return {};
  std::ifstream stream(file, std::ios::binary);
  std::vector<char> block(1 << 16);
  uLong hash = 0;
  while (stream) {
    stream.read(block.data(), std::ssize(block));
    hash = crc32_z(hash, reinterpret_cast<const Bytef*>(block.data()), stream.gcount());
  }
  return stream.eof() ? fmt::format("crc32:{:08x}", hash) : "";
}

ProtectedFiles::ProtectedFiles(const std::vector<DataFile>& files, std::string reason)
    : reason_(std::move(reason)) {
  for (const DataFile& file : files) by_name_.emplace(fs::path(file.path).filename(), file);
  const std::lock_guard lock(protections().mutex);
  protections().living.push_back(this);
}

ProtectedFiles::~ProtectedFiles() {
  const std::lock_guard lock(protections().mutex);
  std::erase(protections().living, this);
}

bool ProtectedFiles::has_namesake_of(const fs::path& output) const {
  const auto [first, last] = by_name_.equal_range(output.filename());
  const std::string hash = first == last ? "" : file_hash(output);
  return std::any_of(first, last, [&](const auto& entry) {
    const DataFile& file = entry.second;
    return (!hash.empty() && hash == file.hash) || in_same_folder(output, file.path);
  });
}

void ProtectedFiles::refuse(std::span<const fs::path> outputs) {
  std::map<Inode, const fs::path*> existing;
  for (const fs::path& output : outputs) {
    if (const auto inode = inode_of(output)) existing[*inode] = &output;
  }
  const std::lock_guard lock(protections().mutex);
  for (const ProtectedFiles* files : protections().living) {
    const auto refusal = [files](const fs::path& output) {
      return InputError(fmt::format("{} is an input too: {}. Choose another name for the output.",
                                    output.string(), files->reason_));
    };
    for (const fs::path& output : outputs) {
      if (files->has_namesake_of(output)) throw refusal(output);
    }
    if (existing.empty()) continue;
    for (const auto& [name, file] : files->by_name_) {
      const auto inode = inode_of(file.path);
      if (inode && existing.contains(*inode)) throw refusal(*existing[*inode]);
    }
  }
}

}  // namespace patchscope
