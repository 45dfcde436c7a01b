#include "core/data/sources.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/error.h"
#include "core/data/formats/readers.h"

namespace patchscope {
namespace {

namespace fs = std::filesystem;

bool is_hidden(const fs::path& name) {
  return name.string().starts_with('.') || name == "__MACOSX";
}

/// Whether a file that is not named like images is text, or else holds no items. Tables of labels
/// and of attributes lie beside many a set of pictures, but only a wide table holds images.
bool is_a_note(const InputFile& file) {
  static const std::set<std::string> extensions{".txt", ".md", ".json", ".xml", ".html",
                                                ".pdf", ".db", ".ini",  ".pyc", ".meta"};
  constexpr std::size_t kSniffed = 1 << 16;
  constexpr int kNarrowestItem = 64;
  if (extensions.contains(extension_of(file.path())) || named_like_labels(file.path())) return true;
  try {
    const Bytes bytes = file.bytes();
    const std::string_view head = bytes.text().substr(0, kSniffed);
    const auto count = [&](std::string_view letters) {
      return std::ranges::count_if(
          head, [&](char c) { return letters.find(c) != std::string_view::npos; });
    };
    if (head.find('\0') != std::string_view::npos) return false;
    return !named_like_table(file.path()) ||
           count(",;\t") < (kNarrowestItem - 1) * std::max<long>(count("\n") - 1, 1);
  } catch (const InputError&) {
    return true;
  }
}

/// For a file met in a folder or an archive. What cannot be read is listed, so that it is counted.
void add_if_data(Source source, Sources& sources) {
  const fs::path& path = source.file.path();
  const bool archive = !archive_stem(path).empty() && !source.file.in_archive();
  if (!archive && !named_like_images(path)) {
    if (is_a_note(source.file)) return;
    if (path.has_extension() && !named_like_table(path))
      source.problem = why_unreadable(source.file);
  }
  sources.push_back(std::move(source));
}

struct FolderWalk {
  const Progress& progress;
  Sources found;
  std::set<fs::path> seen;

  bool is_new(const fs::path& path) { return seen.insert(resolved_path(path)).second; }

  /// `place` says where the folder lies.
  void add_folder(const fs::path& folder, const Source& place, const fs::path& root) {
    if (!is_new(folder)) return;
    std::error_code error;
    std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
    if (error)
      found.push_back(
          {.file = folder, .problem = "The folder cannot be read: " + error.message() + "."});
    std::ranges::sort(entries);
    for (const fs::directory_entry& entry : entries) {
      progress.check();
      if (is_hidden(entry.path().filename())) continue;
      if (entry.is_symlink(error) && is_detour(entry, root)) continue;
      Source inner = place;
      inner.file = entry.path();
      if (entry.is_directory(error)) {
        inner.folders.push_back(entry.path().filename());
        add_folder(entry, inner, root);
      } else if (!seen.contains(resolved_path(entry))) {
        const std::size_t before = found.size();
        add_if_data(std::move(inner), found);
        if (found.size() > before && found.back().problem.empty()) is_new(entry);
      }
    }
  }

  /// A link back up the tree would bring in strangers, and a link within it could mislabel.
  static bool is_detour(const fs::path& link, const fs::path& root) {
    std::error_code error;
    if (!fs::exists(link, error)) return error == std::errc::too_many_symbolic_link_levels;
    const fs::path target = resolved_path(link);
    const fs::path top = resolved_path(root);
    const auto [in_target, in_top] = std::ranges::mismatch(target, top);
    if (in_target == target.end()) return true;
    return in_top == top.end() &&
           std::none_of(in_target, target.end(),
                        [](const fs::path& part) { return part.string().starts_with('.'); }) &&
           (fs::is_directory(target, error) || named_like_images(target));
  }
};

void add_members(const Source& archive, Sources& sources, const Progress& progress) {
  Sources members;
  for (const InputFile& file : InputFile::unpack(archive.file.path(), progress)) {
    const fs::path inner = file.path().lexically_relative(archive.file.path());
    if (std::ranges::any_of(inner, is_hidden)) continue;
    const fs::path folder = inner.parent_path();
    add_if_data({.file = file, .folders = {folder.begin(), folder.end()}}, members);
    progress.check();
  }
  if (members.empty()) throw InputError("The archive holds no image or array.");
  // An archive of a folder stands for that folder, and is named for it.
  const auto wrapped = [&](const Source& member) {
    return !member.folders.empty() && member.folders.front() == members.front().folders.front();
  };
  std::string name = archive_stem(archive.file.path());
  while (std::ranges::all_of(members, wrapped)) {
    name = members.front().folders.front();
    for (Source& member : members) member.folders.erase(member.folders.begin());
  }
  for (Source& member : members) {
    member.root = archive.folders.empty() ? name : archive.root;
    member.folders.insert(member.folders.begin(), archive.folders.begin(), archive.folders.end());
    sources.push_back(std::move(member));
  }
}

/// A gzip file ends with the checksum and the length of its contents.
bool same_contents(const InputFile& packed, const InputFile& plain) try {
  const Bytes a = packed.bytes();
  const Bytes b = plain.bytes();
  if (packed.path().filename() == plain.path().filename()) return a.text() == b.text();
  constexpr std::size_t kTrailer = 8;
  return a.size > kTrailer &&
         a.little_endian(a.size - 4, 4) == static_cast<std::uint32_t>(b.size) &&
         a.little_endian(a.size - kTrailer, 4) == crc32_z(0, b.data(), b.size);
} catch (const InputError&) {
  return false;
}

/// Downloads are often unpacked beside themselves.
void mark_packed_copies(Sources& sources, const Progress& progress) {
  // Many folders may each have a "0.png", so a file in an archive must match in its label too.
  const auto key = [](const Source& source) {
    return without_gz(source.file.path()).filename() /
           (source.folders.empty() ? "" : source.folders.back());
  };
  const auto packing = [](const Source& source) {
    return (source.file.in_archive() ? 2 : 0) + (extension_of(source.file.path()) == ".gz" ? 1 : 0);
  };
  if (std::ranges::none_of(sources, packing)) return;
  std::multimap<fs::path, const Source*> by_name;
  for (const Source& source : sources) by_name.emplace(key(source), &source);
  for (Source& source : sources) {
    if (packing(source) == 0) continue;
    for (const fs::path& name :
         {key(source), without_gz(source.file.path()).filename() / source.root}) {
      for (auto [other, end] = by_name.equal_range(name); other != end && source.problem.empty();
           ++other) {
        progress.check();
        if (packing(*other->second) < packing(source) &&
            same_contents(source.file, other->second->file)) {
          source.problem =
              fmt::format("It is a packed copy of {}.", other->second->file.path().string());
        }
      }
    }
  }
}

/// The root, the folders and the file's own name, each with those above it in its `rest`.
std::vector<PartName> names_along(const Source& source) {
  std::vector<PartName> names;
  std::string above;
  const auto add = [&](const std::string& name) {
    names.emplace_back(name).rest.insert(0, above);
    if (!name.empty()) above += name + '/';
  };
  add(source.root);
  std::ranges::for_each(source.folders, add);
  add(without_gz(source.file.path()).stem());
  return names;
}

void mark_parts(Sources& sources) {
  std::vector<PartName> names;
  std::vector<std::pair<Source*, std::size_t>> owners;
  for (Source& source : sources) {
    const std::vector<PartName> along = names_along(source);
    for (std::size_t depth = 0; depth < along.size() && source.problem.empty(); ++depth) {
      if (along[depth].part == Part::unnamed) continue;
      names.push_back(along[depth]);
      owners.emplace_back(&source, depth);
    }
  }
  const std::vector<Part> parts = parts_named(names);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto [source, depth] = owners[i];
    if (parts[i] == Part::unnamed || source->part != Part::unnamed) continue;
    source->part = parts[i];
    // The classes are the folders below the part's, or else those above it.
    std::vector<std::string>& folders = source->folders;
    if (depth == 0) source->root.clear();
    if (depth == folders.size() && depth > 0) {
      folders.pop_back();
    } else if (depth < folders.size()) {
      folders.erase(folders.begin(), folders.begin() + depth);
    }
  }
}

}  // namespace

fs::path resolved_path(const fs::path& path) {
  std::error_code error;
  fs::path target = fs::canonical(path, error);
  return error ? path : target;
}

Sources walk_paths(const Paths& paths, const Progress& progress) {
  if (paths.empty()) throw InputError("No data were given.");
  FolderWalk walk{progress};
  for (const fs::path& path : paths) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) throw InputError(fmt::format("{}: {}.", path.string(), error.message()));
    const bool labels =
        named_like_labels(path) ||
        (path.filename().string().find("labels") != std::string::npos && !named_like_images(path));
    if (fs::is_directory(status)) {
      walk.add_folder(path, {.root = paths.size() > 1 ? resolved_path(path).filename() : ""}, path);
    } else if ((paths.size() == 1 || !labels) && walk.is_new(path)) {
      walk.found.push_back({path});
    }
  }
  if (walk.found.empty()) {
    throw InputError(fmt::format("{} holds no usable image or array.", paths.front().string()));
  }
  return walk.found;
}

Sources open_up(Sources sources, const Progress& progress) {
  Sources opened;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    Source& source = sources[i];
    if (source.problem.empty() && !archive_stem(source.file.path()).empty()) {
      const std::size_t first = opened.size();
      try {
        add_members(source, opened,
                    progress.part(1.0 * i / sources.size(), (i + 1.0) / sources.size()));
        // As with a folder, the name of the only archive is no label.
        for (std::size_t m = first; m < opened.size() && sources.size() == 1; ++m)
          opened[m].root = source.root;
        continue;
      } catch (const InputError& error) {
        source.problem = error.what();
      }
    }
    opened.push_back(std::move(source));
  }
  mark_packed_copies(opened, progress);
  mark_parts(opened);
  return opened;
}

Sources find_sources(const Paths& paths, const Progress& progress) {
  return open_up(walk_paths(paths, progress), {progress.stop});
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
