#include "core/export/numbered_files.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "core/base/error.h"
#include "core/base/protected_files.h"
#include "core/data/formats/bytes.h"

namespace patchscope {
namespace {

namespace fs = std::filesystem;

constexpr int kLeastDigits = 4;
constexpr std::size_t kPngEndBytes = 12;

[[noreturn]] void refuse_folder(const fs::path& folder, const std::error_code& cause) {
  throw InputError(fmt::format("Cannot write into {}: {}.", folder.string(), cause.message()));
}

std::uint32_t crc_of(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string big_endian_bytes(std::uint32_t number) {
  std::string bytes;
  for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(number >> shift);
  return bytes;
}

/// A PNG text chunk, to follow `before` as the last chunk but one.
std::string signature(const std::string& name, std::string_view before) {
  const std::string text =
      fmt::format("Software{}Patchscope {} {:08x}", '\0', name, crc_of(before));
  return big_endian_bytes(text.size()) + "tEXt" + text + big_endian_bytes(crc_of("tEXt" + text));
}

bool is_signed(const fs::path& file) {
  const std::size_t length = signature(file.filename(), "").size();
  try {
    const Bytes bytes = map_file(file);
    if (bytes.size < length + kPngEndBytes) return false;
    const std::string_view before = bytes.text().substr(0, bytes.size - kPngEndBytes - length);
    const std::string_view chunk = bytes.text().substr(before.size(), length);
    return chunk.substr(4, 4) == "tEXt" && chunk == signature(file.filename(), before);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

NumberedFiles::NumberedFiles(const fs::path& folder, std::string stem, int count)
    : folder_(folder), stem_(std::move(stem)), count_(count) {
  std::error_code error;
  made_folder_ = fs::create_directory(folder, error);
  if (error) refuse_folder(folder, error);
  try {
    claim_.emplace(folder / (stem_ + "-*.png"));
    earlier_series();
    const fs::path& drafts = drafts_.emplace(*claim_).path();
    if (!fs::remove(drafts, error) || !fs::create_directory(drafts, error))
      refuse_folder(folder, error);
  } catch (...) {
    clean_up();
    throw;
  }
}

NumberedFiles::~NumberedFiles() { clean_up(); }

void NumberedFiles::clean_up() {
  drafts_.reset();
  claim_.reset();
  std::error_code ignored;
  if (made_folder_) fs::remove(folder_, ignored);  // Only if it is empty.
}

std::string NumberedFiles::name(int index) const {
  const int digits = std::max<int>(kLeastDigits, std::to_string(count_ - 1).size());
  return fmt::format("{}-{:0{}}.png", stem_, index, digits);
}

void NumberedFiles::add(int index, std::string png) const {
  const std::size_t end = png.size() - kPngEndBytes;
  png.insert(end, signature(name(index), std::string_view(png).substr(0, end)));
  std::ofstream file(drafts_.value().path() / name(index), std::ios::binary);
  file << png;
  file.close();
  if (!file) refuse_folder(folder_, {errno, std::generic_category()});
}

std::vector<fs::path> NumberedFiles::earlier_series() const {
  std::vector<fs::path> earlier;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
    const std::string file_name = entry.path().filename();
    if (!file_name.starts_with(stem_ + "-")) continue;
    if (std::error_code gone; !entry.is_symlink(gone) && is_signed(entry)) {
      earlier.push_back(entry.path());
      continue;
    }
    const long index = std::strtol(&file_name[stem_.size() + 1], nullptr, 10);
    if (index >= 0 && index < count_ && file_name == name(static_cast<int>(index))) {
      throw InputError(fmt::format(
          "{} is in the way, and Patchscope cannot tell that it wrote it. Move it, or choose "
          "another folder.",
          entry.path().string()));
    }
  }
  if (error) refuse_folder(folder_, error);
  // A run may have been trained on an earlier series.
  ProtectedFiles::refuse(earlier);
  return earlier;
}

void NumberedFiles::commit() {
  try {
    for (const fs::path& file : earlier_series()) fs::remove(file);
    for (int index = 0; index < count_; ++index) {
      fs::rename(drafts_.value().path() / name(index), folder_ / name(index));
    }
  } catch (const fs::filesystem_error& error) {
    refuse_folder(folder_, error.code());
  }
}

}  // namespace patchscope
