#include "core/storage/data_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/error.h"
#include "core/data/image_file.h"
#include "core/storage/run_file.h"

namespace patchscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostNamedFiles = 10;

std::shared_ptr<const ProtectedFiles> protect_with_sidecars(std::vector<DataFile> files,
                                                            std::string reason) {
  const std::size_t count = files.size();
  for (std::size_t i = 0; i < count; ++i) {
    for (const fs::path& sidecar : sidecars_of(files[i].path)) files.push_back({sidecar});
  }
  return std::make_shared<ProtectedFiles>(files, std::move(reason));
}

/// Runs are often saved beside their data, and loading passes over them.
bool is_run_among_data(const fs::path& file) {
  const std::string extension = extension_of(file);
  return (extension == ".h5" || extension.starts_with(".hdf")) && is_run_file(file);
}

/// Gives each listed file that has no place yet a candidate with the same key, and strikes that
/// candidate off. Among equal keys the order decides. `key` takes a file's path, and its hash if
/// that is known.
template <typename Key>
void match_files(const std::vector<DataFile>& listed, Paths& places, Paths& candidates, Key key) {
  std::multimap<std::string, std::size_t> wanted;
  for (std::size_t i = 0; i < listed.size(); ++i) {
    if (places[i].empty()) wanted.emplace(key(listed[i]), i);
  }
  std::erase_if(candidates, [&](const fs::path& candidate) {
    if (wanted.empty()) return false;
    const auto [match, end] = wanted.equal_range(key(DataFile{fs::absolute(candidate)}));
    if (match == end) return false;
    places[match->second] = candidate;
    wanted.erase(match);
    return true;
  });
}

std::string path_key(const DataFile& file) { return fs::path(file.path).lexically_normal(); }
std::string name_key(const DataFile& file) { return fs::path(file.path).filename(); }

}  // namespace

std::shared_ptr<const ProtectedFiles> protect_inputs(const Paths& paths, const Progress& progress) {
  std::vector<DataFile> files;
  for (const fs::path& path : paths) {
    if (path.empty()) continue;
    if (std::error_code missing; !fs::is_directory(path, missing)) {
      files.push_back({path});
      continue;
    }
    try {
      for (const fs::path& file : list_files({path}, progress)) {
        if (!is_run_among_data(file)) files.push_back({file});
      }
    } catch (const InputError&) {
      continue;
    }
  }
  return protect_with_sidecars(std::move(files), "it is one of the files being read");
}

std::shared_ptr<const ProtectedFiles> protect_training_files(std::vector<DataFile> files) {
  return protect_with_sidecars(std::move(files), "it is part of the run's data");
}

std::vector<DataFile> used_files(const Dataset& dataset) {
  std::vector<DataFile> files;
  std::set<fs::path> listed;
  for (const FileReport& report : dataset.files) {
    // An archive stands for all that is in it.
    const fs::path& file = report.file.container();
    if (!report.used() || !listed.insert(file).second) continue;
    files.push_back({fs::absolute(file), report.file.in_archive() ? file_hash(file) : report.hash});
  }
  return files;
}

Paths find_training_files(const Run& run, const Progress& progress) {
  const std::vector<DataFile>& listed = run.patches->files;
  Paths candidates = list_files(run.data.train);
  if (!run.data.test.empty())
    std::ranges::copy(list_files(run.data.test), std::back_inserter(candidates));

  Paths places(listed.size());
  const double count = candidates.size();
  int hashed = 0;
  match_files(listed, places, candidates, path_key);
  match_files(listed, places, candidates, [&](const DataFile& file) {
    if (!file.hash.empty()) return file.hash;
    progress.report(hashed++ / count);
    return file_hash(file.path);
  });
  match_files(listed, places, candidates, name_key);
  std::erase(places, fs::path());
  return places;
}

std::string describe_differences(const Run& run, const std::vector<DataFile>& found) {
  std::multiset<std::string> unchanged;
  std::set<std::string> listed_hashes;
  for (const DataFile& file : run.patches->files) listed_hashes.insert(file.hash);
  std::set<std::string> changed_names;
  for (const DataFile& file : found) {
    unchanged.insert(file.hash);
    if (!listed_hashes.contains(file.hash)) changed_names.insert(name_key(file));
  }

  std::vector<std::string> sentences;
  for (const DataFile& file : run.patches->files) {
    if (unchanged.extract(file.hash)) continue;
    const std::string present = file_hash(file.path);
    if (present == file.hash) {
      sentences.push_back(file.path + " is not among the data that were loaded.");
    } else if (!present.empty() || changed_names.contains(name_key(file))) {
      sentences.push_back(file.path + " has changed.");
    } else {
      sentences.push_back(file.path + " is missing.");
    }
    if (sentences.size() == kMostNamedFiles) {
      sentences.emplace_back("There may be more.");
      break;
    }
  }
  return fmt::format("{}", fmt::join(sentences, "\n"));
}

}  // namespace patchscope
