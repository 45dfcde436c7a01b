#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace patchscope {

struct DataFile {
  std::string path;
  std::string hash;  ///< As file_hash() gives it, or empty if it is not known.
};

/// Of a file's bytes: "crc32:1c291ca3". Empty if it cannot be read.
std::string file_hash(const std::filesystem::path& file);

/// While this object lives, the process writes to none of these files, by any path or link. Every
/// write checks, so the code that writes need not know what the rest of the program reads.
///
/// A file need not exist: the place where a reader would look for labels is protected too. A file
/// with a hash is still recognised after its folder has moved. Any thread may use this.
class ProtectedFiles {
 public:
  /// `reason` completes the sentence "photo.png is an input too: …".
  ProtectedFiles(const std::vector<DataFile>& files, std::string reason);
  ~ProtectedFiles();
  ProtectedFiles(const ProtectedFiles&) = delete;
  ProtectedFiles& operator=(const ProtectedFiles&) = delete;

  /// Throws InputError if any of `outputs` is protected.
  static void refuse(std::span<const std::filesystem::path> outputs);

 private:
  bool has_namesake_of(const std::filesystem::path& output) const;

  std::unordered_multimap<std::string, DataFile> by_name_;
  std::string reason_;
};

}  // namespace patchscope
