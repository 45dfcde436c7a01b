#include "core/export/numbered_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "core/base/error.h"

namespace patchscope {
namespace {

namespace fs = std::filesystem;

constexpr int kLeastDigits = 4;

[[noreturn]] void refuse_folder(const fs::path& folder, const std::error_code& cause) {
  throw InputError(fmt::format("Cannot write into {}: {}.", folder.string(), cause.message()));
}

}  // namespace

NumberedFiles::NumberedFiles(const fs::path& folder, std::string stem, int count)
    : folder_(folder), stem_(std::move(stem)), count_(count) {
  std::error_code error;
  made_folder_ = fs::create_directory(folder, error);
  if (error) refuse_folder(folder, error);
  std::string pattern = folder / ".patchscope-XXXXXX";
  if (!mkdtemp(pattern.data())) refuse_folder(folder, {errno, std::generic_category()});
  drafts_ = pattern;
}

NumberedFiles::~NumberedFiles() {
  std::error_code ignored;
  fs::remove_all(drafts_, ignored);
  if (made_folder_) fs::remove(folder_, ignored);  // Only if it is empty.
}

std::string NumberedFiles::name(int index) const {
  const int digits = std::max<int>(kLeastDigits, std::to_string(count_ - 1).size());
  return fmt::format("{}-{:0{}}.png", stem_, index, digits);
}

bool NumberedFiles::in_series(const std::string& file_name) const {
  const std::size_t first = stem_.size() + 1;
  const std::size_t end = file_name.find_first_not_of("0123456789", first);
  return file_name.starts_with(stem_ + "-") && end != std::string::npos &&
         end >= first + kLeastDigits && file_name.substr(end) == ".png";
}

void NumberedFiles::commit() {
  try {
    std::vector<fs::path> earlier;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
      if (in_series(entry.path().filename())) earlier.push_back(entry.path());
    }
    for (const fs::path& file : earlier) fs::remove(file);
    for (int index = 0; index < count_; ++index) fs::rename(draft(index), folder_ / name(index));
  } catch (const fs::filesystem_error& error) {
    refuse_folder(folder_, error.code());
  }
}

}  // namespace patchscope
