#include "core/data/input_file.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <clocale>
#include <cstring>
#include <map>

#include "core/base/text.h"
#include "core/data/size_limits.h"

namespace patchscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostArchiveEntries = 2'000'000;

InputError cannot_unpack() {
  return InputError(fmt::format(
      "It cannot be unpacked into the temporary folder: {}. Set TMPDIR to a folder with more room.",
      std::strerror(errno)));
}

/// Only the user can read it.
OpenFile create_temporary(std::string& name) {
  std::error_code missing;
  name = fs::temp_directory_path(missing) / "patchscope-XXXXXX";
  OpenFile file(missing ? nullptr : fdopen(mkstemp(name.data()), "w+b"));
  if (!file) throw cannot_unpack();
  return file;
}

void append(std::FILE* file, const void* data, std::size_t size) {
  if (std::fwrite(data, 1, size, file) != size || std::fflush(file) != 0) throw cannot_unpack();
}

/// libarchive gives names in the thread's locale, and drops those that it cannot express.
class Utf8Locale {
 public:
  Utf8Locale() : previous_(uselocale(utf8_.get())) {}
  ~Utf8Locale() { uselocale(previous_); }

 private:
  Owned<std::remove_pointer_t<locale_t>, freelocale> utf8_{newlocale(LC_CTYPE_MASK, "C.UTF-8", {})};
  locale_t previous_;
};

InputError damaged_archive(archive* reader) {
  const char* reason = archive_error_string(reader);
  return InputError(fmt::format("The archive is truncated, damaged or encrypted: {}.",
                                reason != nullptr ? reason : "it ends early"));
}

void check_unpacked_size(double bytes) {
  if (bytes <= kMostArrayBytes) return;
  throw InputError(fmt::format("The archive unpacks to more than the limit of {:.0f} GiB.",
                               kMostArrayBytes / (1 << 30)));
}

}  // namespace

struct InputFile::Archive {
  struct Extent {
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  fs::path path;
  OpenFile contents;
  std::map<fs::path, Extent> members;
};

std::vector<InputFile> InputFile::unpack(const fs::path& archive, const Progress& progress) {
  const double packed_size = map_file(archive).size;
  const Utf8Locale locale;
  const Owned<struct archive, archive_read_free> owner(archive_read_new());
  struct archive* reader = owner.get();
  for (const auto support : {archive_read_support_format_zip, archive_read_support_format_tar,
                             archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                             archive_read_support_filter_xz, archive_read_support_filter_zstd}) {
    support(reader);
  }
  std::vector<char> buffer(1 << 20);
  if (archive_read_open_filename(reader, archive.c_str(), 1 << 16) != ARCHIVE_OK) {
    throw damaged_archive(reader);
  }
  std::string name;
  const auto unpacked = std::make_shared<Archive>(Archive{archive, create_temporary(name)});
  unlink(name.c_str());

  std::size_t end = 0;
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
    if (status < ARCHIVE_WARN || archive_entry_pathname(entry) == nullptr) {
      throw damaged_archive(reader);
    }
    progress.check();
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr)
      continue;
    if (unpacked->members.size() == kMostArchiveEntries) {
      throw InputError(
          fmt::format("The archive holds more than the limit of {} files.", kMostArchiveEntries));
    }
    check_unpacked_size(1.0 * end + archive_entry_size(entry));
    const std::size_t start = end;
    while (const la_ssize_t got = archive_read_data(reader, buffer.data(), buffer.size())) {
      if (got < 0) throw damaged_archive(reader);
      check_unpacked_size(end += got);
      append(unpacked->contents.get(), buffer.data(), got);
      progress.report(std::min(1.0, archive_filter_bytes(reader, -1) / packed_size));
    }
    // From the root, so that ".." cannot lead out of the archive.
    const fs::path inner = (fs::path("/") / archive_entry_pathname(entry)).lexically_normal();
    unpacked->members[archive / inner.relative_path()] = {start, end - start};
  }

  std::vector<InputFile> files;
  for (const auto& [path, extent] : unpacked->members) files.emplace_back(path).archive_ = unpacked;
  return files;
}

const fs::path& InputFile::container() const { return archive_ ? archive_->path : path_; }

InputFile InputFile::neighbour(fs::path path) const {
  InputFile other(std::move(path));
  other.archive_ = archive_;
  return other;
}

bool InputFile::exists() const {
  std::error_code missing;
  return archive_ ? archive_->members.contains(path_) : fs::is_regular_file(path_, missing);
}

std::size_t InputFile::size() const {
  if (archive_) return archive_->members.at(path_).size;
  std::error_code missing;
  const std::size_t size = fs::file_size(path_, missing);
  return missing ? 0 : size;
}

Bytes InputFile::bytes() const {
  if (!archive_) return map_file(path_);
  const Archive::Extent& extent = archive_->members.at(path_);
  return map_range(fileno(archive_->contents.get()), extent.offset, extent.size);
}

std::shared_ptr<const fs::path> InputFile::on_disk() const {
  if (!archive_) return std::make_shared<fs::path>(path_);
  std::string name;
  const OpenFile copy = create_temporary(name);
  std::shared_ptr<const fs::path> path(new fs::path(name), [](const fs::path* temporary) {
    unlink(temporary->c_str());
    delete temporary;
  });
  const Bytes contents = bytes();
  append(copy.get(), contents.data(), contents.size);
  return path;
}

std::string archive_stem(const fs::path& file) {
  const std::string name = file.filename();
  for (const std::string_view ending :
       {".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst"}) {
    if (lower_case(name).ends_with(ending)) return name.substr(0, name.size() - ending.size());
  }
  return {};
}

}  // namespace patchscope
