#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/base/file_claim.h"

namespace patchscope {

/// A series of PNG files, FOLDER/STEM-0000.png and on. They are written out of sight, and take
/// their names together in commit(). Throws InputError.
///
/// Each file is signed with its name and a checksum. A later series replaces or deletes only the
/// files whose signatures hold, so never a photograph, nor a picture that was renamed or edited.
class NumberedFiles {
 public:
  /// Makes the folder if need be. Refuses if a file that is not ours has one of the names.
  NumberedFiles(const std::filesystem::path& folder, std::string stem, int count);
  ~NumberedFiles();
  NumberedFiles(const NumberedFiles&) = delete;
  NumberedFiles& operator=(const NumberedFiles&) = delete;

  void add(int index, std::string png) const;
  /// Replaces the whole of an earlier series with this stem, so that none of it mixes in.
  void commit();

 private:
  std::string name(int index) const;
  std::vector<std::filesystem::path> earlier_series() const;
  void clean_up();

  std::filesystem::path folder_;
  std::string stem_;
  int count_;
  bool made_folder_ = false;
  std::optional<FileClaim> claim_;
  std::optional<Draft> drafts_;
};

}  // namespace patchscope
