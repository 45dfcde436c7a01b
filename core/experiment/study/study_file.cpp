#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/base/file_claim.h"
#include "core/experiment/study/study.h"
#include "core/storage/run_writer.h"

// The part of study.h that reads and writes study.json, as docs/studies.md lays it out.

namespace patchscope {
namespace {

namespace fs = std::filesystem;
using StudyJson = nlohmann::ordered_json;

constexpr char kStudyFile[] = "study.json";
constexpr char kStudyFormat[] = "patchscope-study";
constexpr int kStudyFormatVersion = 1;

StudyJson settings_json(const Settings& settings) {
  StudyJson json = StudyJson::object();
  for (const auto& [key, value] : settings.values) {
    json[key] = std::visit([](const auto& held) { return StudyJson(held); }, value);
  }
  return json;
}

Settings settings_from(const StudyJson& json) {
  Settings settings;
  for (const auto& [key, value] : json.items()) {
    if (value.is_boolean()) {
      settings.set(key, value.get<bool>());
    } else if (value.is_number_integer()) {
      settings.set(key, value.get<std::int64_t>());
    } else if (value.is_number()) {
      settings.set(key, value.get<double>());
    } else {
      settings.set(key, value.get<std::string>());
    }
  }
  return settings;
}

/// A key that is newer than the study gets the value that it has in the study's run files.
Settings completed(Settings stored) {
  for (const Setting& setting : declarations(stored.text("model.kind"))) {
    if (setting.if_absent && !stored.contains(setting.key))
      stored.set(setting.key, *setting.if_absent);
  }
  return resolve({{"", stored}});
}

void each_protocol_field(auto& protocol, auto field) {
  field("iterations", protocol.iterations);
  field("seconds", protocol.seconds);
  field("curve", protocol.curve);
  field("effort", protocol.effort);
  field("classifier", protocol.classifier);
  field("labels", protocol.labels);
  field("preprocess_from", protocol.preprocess_from);
  field("own_preprocessing", protocol.own_preprocessing);
}

std::string study_text(const Study& study) try {
  StudyJson json{{"format", kStudyFormat},
                 {"format_version", kStudyFormatVersion},
                 {"keys", study.keys},
                 {"seeds", study.seeds}};
  each_protocol_field(study.protocol,
                      [&](const char* name, const auto& member) { json[name] = member; });
  for (const StudyCondition& condition : study.conditions) {
    json["conditions"].push_back({{"name", condition.name},
                                  {"stem", condition.stem},
                                  {"varied", settings_json(condition.varied)},
                                  {"data", condition.data.train},
                                  {"test_data", condition.data.test},
                                  {"settings", settings_json(condition.settings)}});
  }
  return json.dump(2) + '\n';
} catch (const StudyJson::type_error&) {
  throw InputError("The names and paths in a study have to be valid UTF-8.");
}

Study study_from(const StudyJson& json) {
  if (json.at("format") != kStudyFormat) throw InputError("It is not Patchscope's.");
  if (json.at("format_version") != kStudyFormatVersion) {
    throw InputError("It has another format version. Open it with a newer Patchscope.");
  }
  Study study{.keys = json.at("keys"), .seeds = json.at("seeds")};
  each_protocol_field(study.protocol,
                      [&](const char* name, auto& member) { json.at(name).get_to(member); });
  std::set<std::string> stems;
  for (const StudyJson& entry : json.at("conditions")) {
    const StudyCondition& condition =
        study.conditions.emplace_back(StudyCondition{entry.at("name"),
                                                     entry.at("stem"),
                                                     settings_from(entry.at("varied")),
                                                     completed(settings_from(entry.at("settings"))),
                                                     {entry.at("data"), entry.at("test_data")}});
    // A stem must not lead out of the folder.
    if (condition.stem.find('/') != std::string::npos || !stems.insert(condition.stem).second) {
      throw InputError(fmt::format("The stem \"{}\" is not valid.", condition.stem));
    }
    for (const std::string& key : study.keys) condition.varied.at(key);
  }
  const double runs = 1.0 * std::ssize(study.conditions) * study.seeds;
  if (runs < 1 || runs > kMostStudyRuns) throw InputError("Its number of runs is not valid.");
  return study;
}

/// Empty if `wanted` has all the runs of `present`, as they are.
std::string first_difference(const Study& present, const Study& wanted) {
  if (present.protocol != wanted.protocol) return "its budget or its measurements differ";
  if (present.seeds > wanted.seeds) return fmt::format("it has {} seeds", present.seeds);
  for (const StudyCondition& old : present.conditions) {
    const auto same = std::ranges::find(wanted.conditions, old.stem, &StudyCondition::stem);
    if (same == wanted.conditions.end())
      return fmt::format("it has the condition \"{}\"", old.name);
    if (same->data != old.data) return "its data differ";
    for (const auto& [key, value] : old.settings.values) {
      if (same->settings.contains(key) && same->settings.at(key) == value) continue;
      return fmt::format("its {} is {}", key, to_text(value));
    }
  }
  return {};
}

void refuse_place_among_data(const Study& study) {
  const fs::path folder = fs::weakly_canonical(absolute(study.folder));
  for (const StudyCondition& condition : study.conditions) {
    for (const auto* paths : {&condition.data.train, &condition.data.test}) {
      for (const fs::path& path : *paths) {
        const fs::path data = fs::weakly_canonical(path);
        if (std::ranges::mismatch(data, folder).in1 != data.end()) continue;
        throw InputError(fmt::format(
            "{} lies among the data in {}, and its files would be read as data. Put the study "
            "elsewhere.",
            study.folder.string(), path.string()));
      }
    }
  }
}

/// A study whose data would not load has nothing to lose, and a corrected one may take its place.
bool has_begun(const Study& study) {
  const auto is_saved = [&](const Trial& trial) { return fs::exists(study.run_file(trial)); };
  return std::ranges::any_of(study.trials(), is_saved) ||
         fs::exists(study.slurm_folder() / "job-id");
}

void delete_runs(const Study& study) {
  for (const Trial& trial : study.trials()) {
    // The claim refuses a run that another program is still training.
    const FileClaim claim(study.run_file(trial));
    fs::remove(study.run_file(trial));
    fs::remove(study.failure_file(trial));
  }
}

}  // namespace

void create_study(const Study& study, Existing existing) {
  refuse_place_among_data(study);
  const std::string text = study_text(study);
  if (std::error_code error; !fs::create_directories(study.folder, error) && error) {
    throw InputError(
        fmt::format("Cannot make the folder {}: {}.", study.folder.string(), error.message()));
  }
  std::set<std::string> own;
  if (is_study(study.folder)) {
    const Study present = open_study(study.folder);
    const bool replaces = existing == Existing::overwrite || !has_begun(present);
    if (replaces) delete_runs(present);
    const std::string difference = first_difference(present, study);
    if (!replaces && !difference.empty()) {
      throw FileExists(
          fmt::format("{} holds another study: {}.", study.folder.string(), difference));
    }
    for (const Trial& trial : present.trials()) own.insert(trial.id);
  }
  if (existing == Existing::overwrite) delete_runs(study);
  std::vector<fs::path> new_files;
  if (own.empty()) new_files = {study.conditions_table(), study.runs_table()};
  for (const Trial& trial : study.trials()) {
    if (!own.contains(trial.id)) new_files.push_back(study.run_file(trial));
  }
  for (const fs::path& file : new_files) {
    if (existing == Existing::overwrite || !fs::exists(file)) continue;
    throw FileExists(fmt::format("{} exists already.", file.string()));
  }
  write_file(study.folder / kStudyFile, text);
}

Study open_study(const fs::path& path) {
  const fs::path folder = path.filename() == kStudyFile ? fs::absolute(path).parent_path() : path;
  if (!is_study(folder)) {
    throw InputError(fmt::format("{} is no study: it holds no {}.", path.string(), kStudyFile));
  }
  try {
    Study study = study_from(StudyJson::parse(std::ifstream(folder / kStudyFile)));
    study.folder = folder;
    return study;
  } catch (const std::exception& error) {
    throw InputError(
        fmt::format("Cannot open {}. {}", (folder / kStudyFile).string(), error.what()));
  }
}

bool is_study(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path.filename() == kStudyFile ? path : path / kStudyFile, unreadable);
}

}  // namespace patchscope
