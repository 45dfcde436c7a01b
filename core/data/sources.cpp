#include "core/data/sources.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/base/error.h"
#include "core/data/formats/bytes.h"

namespace patchscope {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const fs::path& path) {
  std::error_code error;
  fs::path target = fs::canonical(path, error);
  return error ? path : target;
}

struct FolderWalk {
  const Progress& progress;
  Sources found;
  std::set<fs::path> seen;

  void add_file(const fs::path& file, const std::string& label) {
    if (seen.insert(resolved(file)).second) found.push_back({file, label});
  }

  void add_folder(const fs::path& folder, const std::string& label, const fs::path& root) {
    if (!seen.insert(resolved(folder)).second) return;
    std::error_code error;
    std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
    // Listed, the folder is reported among the files that cannot be read.
    if (error) found.push_back({folder, label});
    std::ranges::sort(entries);
    for (const fs::directory_entry& entry : entries) {
      progress.check();
      const std::string name = entry.path().filename();
      if (name.starts_with('.') || name == "__MACOSX") continue;
      if (entry.is_symlink(error) && is_detour(entry, root)) continue;
      if (entry.is_directory(error)) {
        add_folder(entry, folder == root ? name : label, root);
      } else if (named_like_images(entry)) {
        add_file(entry, label);
      }
    }
  }

  /// A link back up the tree would bring in strangers, and a link within it could mislabel.
  static bool is_detour(const fs::path& link, const fs::path& root) {
    std::error_code error;
    if (!fs::exists(link, error)) return error == std::errc::too_many_symbolic_link_levels;
    const fs::path target = resolved(link);
    const fs::path top = resolved(root);
    const auto [in_target, in_top] = std::ranges::mismatch(target, top);
    if (in_target == target.end()) return true;
    return in_top == top.end() &&
           std::none_of(in_target, target.end(),
                        [](const fs::path& part) { return part.string().starts_with('.'); }) &&
           (fs::is_directory(target, error) || named_like_images(target));
  }
};

bool is_standard_test_file(const Source& source) {
  const std::string name = source.file.filename();
  return name.starts_with("t10k-images") || name == "test_batch.bin";
}

Sources keep_only(const std::vector<fs::path>& only, Sources sources) {
  if (only.empty()) return sources;
  std::map<fs::path, Source> by_file;
  for (Source& source : sources) by_file.emplace(source.file, source);
  sources.clear();
  for (const fs::path& file : only) {
    if (auto found = by_file.extract(file)) sources.push_back(std::move(found.mapped()));
  }
  return sources;
}

void fingerprint_file(FileReport& report) {
  const Bytes bytes = map_file(report.path);
  report.bytes = bytes.size;
  report.hash = fmt::format("crc32:{:08x}", crc32_z(0, bytes.data(), bytes.size));
}

FileReport stream_file(const Source& source, const ReadOptions& options,
                       const std::function<void(StreamedImage)>& visit, const Progress& progress) {
  FileReport report{.path = source.file};
  ImageFile file;
  Image image;
  try {
    file = open_image_file(source.file, options);
    image = file.image(0);
    fingerprint_file(report);
  } catch (const InputError& error) {
    report.problem = error.what();
    return report;
  }
  report.format = file.format;
  report.images = file.count;
  report.shape = image.shape();
  report.full_scale = image.full_scale;
  for (int index = 0; index < file.count; ++index) {
    StreamedImage item{index == 0 ? std::exchange(image, {}) : file.image(index),
                       file.labels.empty() ? source.label : file.labels[index], source.file, index,
                       file.count};
    report.pixels.add(item.image);
    visit(std::move(item));
    progress.check();
    if (index % (file.count / 100 + 1) == 0) progress.report((index + 1.0) / file.count);
  }
  return report;
}

}  // namespace

Sources find_sources(const std::vector<fs::path>& paths, const Progress& progress) {
  if (paths.empty()) throw InputError("No data were given.");
  FolderWalk walk{progress};
  for (const fs::path& path : paths) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) throw InputError(fmt::format("{}: {}.", path.string(), error.message()));
    if (fs::is_directory(status)) {
      walk.add_folder(path, paths.size() > 1 ? resolved(path).filename() : "", path);
    } else if (paths.size() == 1 || path.filename().string().find("labels") == std::string::npos ||
               named_like_images(path)) {
      walk.add_file(path, "");
    }
  }
  if (walk.found.empty()) {
    throw InputError(fmt::format("{} holds no usable image or array.", paths.front().string()));
  }
  return walk.found;
}

SplitSources find_split_sources(const std::vector<fs::path>& paths,
                                const std::vector<fs::path>& test_paths, const Progress& progress,
                                const std::vector<fs::path>& only) {
  SplitSources split{.train = keep_only(only, find_sources(paths, progress))};
  if (split.train.empty()) throw InputError("None of the training files is there.");
  if (!test_paths.empty()) {
    split.test = keep_only(only, find_sources(test_paths, progress));
  } else if (!std::ranges::all_of(split.train, is_standard_test_file)) {
    std::ranges::copy_if(split.train, std::back_inserter(split.test), is_standard_test_file);
  }
  std::set<fs::path> tested;
  for (const Source& source : split.test) tested.insert(resolved(source.file));
  std::erase_if(split.train, [&](const Source& s) { return tested.contains(resolved(s.file)); });
  if (split.train.empty()) {
    throw InputError(
        "Every training file is among the test data too, so none is left to train on.");
  }
  return split;
}

std::vector<FileReport> stream_images(const Sources& sources, const ReadOptions& options,
                                      const std::function<void(StreamedImage)>& visit,
                                      const Progress& progress) {
  std::vector<FileReport> reports;
  const double count = sources.size();
  for (const Source& source : sources) {
    const double done = reports.size();
    progress.report(done / count);
    reports.push_back(
        stream_file(source, options, visit, progress.part(done / count, (done + 1) / count)));
  }
  if (std::ranges::none_of(reports, &FileReport::used)) {
    const FileReport& first = reports.at(0);
    const std::string lead =
        count > 1 ? fmt::format("None of the {} files is a usable image. ", reports.size()) : "";
    throw InputError(fmt::format("{}{}: {}", lead, first.path.string(), first.problem));
  }
  return reports;
}

std::vector<std::string> sorted_classes(const std::vector<std::string>& names) {
  const std::set<std::string> distinct(names.begin(), names.end());
  std::vector<std::string> classes(distinct.begin(), distinct.end());
  const auto is_number = [](const std::string& name) {
    return name.find_first_not_of("0123456789") == std::string::npos;
  };
  if (std::ranges::all_of(classes, is_number)) {
    std::ranges::stable_sort(classes, {}, [](std::string_view digits) {
      digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
      return std::pair(digits.size(), digits);
    });
  }
  return classes;
}

std::vector<int> class_indices(const std::vector<std::string>& names,
                               const std::vector<std::string>& classes) {
  std::map<std::string_view, int> places;
  for (int i = 0; i < std::ssize(classes); ++i) places[classes[i]] = i;
  std::vector<int> indices;
  indices.reserve(names.size());
  for (const std::string& name : names) indices.push_back(places.at(name));
  return indices;
}

}  // namespace patchscope
