#pragma once

#include <filesystem>
#include <string>

namespace patchscope {

/// A series of files, FOLDER/STEM-0000.png and on, that appears whole or not at all. They are
/// written out of sight, and take their names in commit(). Throws InputError.
class NumberedFiles {
 public:
  /// Makes the folder if need be.
  NumberedFiles(const std::filesystem::path& folder, std::string stem, int count);
  ~NumberedFiles();
  NumberedFiles(const NumberedFiles&) = delete;
  NumberedFiles& operator=(const NumberedFiles&) = delete;

  /// Where to write file `index`.
  std::filesystem::path draft(int index) const { return drafts_ / name(index); }
  /// Replaces the whole of an earlier series with this stem, so that none of it mixes in.
  void commit();

 private:
  std::string name(int index) const;
  bool in_series(const std::string& file_name) const;

  std::filesystem::path folder_;
  std::filesystem::path drafts_;
  std::string stem_;
  int count_;
  bool made_folder_ = false;
};

}  // namespace patchscope
