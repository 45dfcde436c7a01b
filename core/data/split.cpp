#include "core/data/split.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace patchscope {
namespace {

namespace fs = std::filesystem;

bool is_standard_test_file(const Source& source) {
  const std::string name = source.file.path().filename();
  return name.starts_with("t10k-images") || name == "test_batch.bin";
}

Sources keep_only(const Paths& only, Sources sources) {
  if (only.empty()) return sources;
  std::map<fs::path, Source> by_file;
  for (Source& source : sources) by_file.emplace(source.file.path(), source);
  sources.clear();
  for (const fs::path& file : only) {
    if (auto found = by_file.extract(file)) sources.push_back(std::move(found.mapped()));
  }
  return sources;
}

/// A file with arrays for several parts comes once for each.
Sources with_parts(Sources sources, ReadOptions options, const Progress& progress) {
  options.progress = {progress.stop};
  if (!options.as_version_1) sources = open_up(std::move(sources), progress);
  Sources result;
  for (Source& source : sources) {
    progress.check();
    const bool undecided = source.part == Part::unnamed && source.problem.empty();
    if (undecided && is_standard_test_file(source)) source.part = Part::test;
    std::set<Part> parts;
    if (undecided && !options.as_version_1) parts = parts_within(source.file, options);
    if (parts.empty()) parts.insert(source.part);
    for (const Part part : parts) result.emplace_back(source).part = part;
  }
  return result;
}

bool is_for_training(const Source& source) {
  return source.part == Part::unnamed || source.part == Part::train;
}

bool any_to_train_on(const Sources& sources) {
  return std::ranges::any_of(
      sources, [](const Source& s) { return s.problem.empty() && is_for_training(s); });
}

/// Those marked as test data, or else those marked as validation data.
Sources marked_for_testing(Sources sources) {
  const bool has_test = std::ranges::count(sources, Part::test, &Source::part) > 0;
  std::erase_if(sources, [&](const Source& s) {
    return s.part != (has_test ? Part::test : Part::validation);
  });
  return sources;
}

fs::path identity_of(const InputFile& file) {
  return resolved_path(file.container()) / file.path().lexically_relative(file.container());
}

}  // namespace

SplitSources find_split_sources(const Paths& paths, const Paths& test_paths,
                                const ReadOptions& options, const Progress& progress,
                                const Paths& only) {
  const auto find = [&](const Paths& under, const Progress& part) {
    return with_parts(keep_only(only, walk_paths(under, progress)), options, part);
  };
  const double training_share = test_paths.empty() ? 1 : 0.8;
  Sources own = find(paths, progress.part(0, training_share));
  if (own.empty()) throw InputError("None of the training files is there.");
  // Whoever names only test files means to train on them.
  if (!any_to_train_on(own) || (options.as_version_1 && !test_paths.empty())) {
    for (Source& source : own) source.part = Part::unnamed;
  }

  SplitSources split{.test = test_paths.empty()
                                 ? marked_for_testing(own)
                                 : find(test_paths, progress.part(training_share, 1))};
  if (std::ranges::count(split.test, Part::train, &Source::part) > 0)
    split.test = marked_for_testing(split.test);
  std::map<fs::path, Part> tested;
  for (const Source& source : split.test) tested[identity_of(source.file)] = source.part;

  Sources unused;
  for (Source& source : own) {
    const auto found = tested.find(identity_of(source.file));
    const bool other_arrays = found != tested.end() && found->second != Part::unnamed &&
                              source.part != Part::unnamed && source.part != found->second;
    if (found != tested.end() && !other_arrays) continue;
    (is_for_training(source) ? split.train : unused).push_back(std::move(source));
  }
  if (split.train.empty()) {
    throw InputError(
        "Every training file is among the test data too, so none is left to train on.");
  }
  if (!unused.empty()) {
    split.notes.push_back(
        fmt::format("What is named as {} data is neither trained nor tested on: {}{}.",
                    unused.front().part == Part::test ? "test" : "validation",
                    unused.front().file.path().string(),
                    unused.size() > 1 ? fmt::format(" and {} more", unused.size() - 1) : ""));
  }
  return split;
}

}  // namespace patchscope
