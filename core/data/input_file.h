#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "core/base/progress.h"
#include "core/data/formats/bytes.h"

namespace patchscope {

using Paths = std::vector<std::filesystem::path>;

/// A file on disk or in an archive. Any thread may read it. Its methods throw InputError.
class InputFile {
 public:
  InputFile(std::filesystem::path path = {}) : path_(std::move(path)) {}

  /// The files in a zip or tar archive, compressed or not, in the order of their names. They are
  /// unpacked into one nameless temporary file, which lasts as long as any of them.
  static std::vector<InputFile> unpack(const std::filesystem::path& archive,
                                       const Progress& progress = {});

  /// Within an archive, as if that were a folder: "pets.zip/cats/1.png".
  const std::filesystem::path& path() const { return path_; }
  /// The file on disk that holds it: its archive, or else itself.
  const std::filesystem::path& container() const;
  bool in_archive() const { return archive_ != nullptr; }

  /// Another file on the same disk or in the same archive.
  InputFile neighbour(std::filesystem::path path) const;
  bool exists() const;
  /// In bytes; 0 if it cannot be read.
  std::size_t size() const;

  Bytes bytes() const;
  /// For libraries that need a name. A file in an archive is copied out while the pointer lives.
  std::shared_ptr<const std::filesystem::path> on_disk() const;

 private:
  struct Archive;

  std::filesystem::path path_;
  std::shared_ptr<const Archive> archive_;
};

/// The name of a zip or tar archive without its extensions, or nothing if it is not one.
std::string archive_stem(const std::filesystem::path& file);

}  // namespace patchscope
