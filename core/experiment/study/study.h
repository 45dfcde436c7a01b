#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/config/schema.h"
#include "core/run/run.h"
#include "core/storage/run_file.h"

// A study is a set of conditions times seeds. It is kept as one folder, with an ordinary run file
// for each run and the design in study.json. Everything here throws InputError.

namespace patchscope {

inline constexpr int kMostStudyRuns = 1000;
/// The key of the factor whose values are the paths of data sets.
inline constexpr char kDataFactor[] = "data";

/// Something that a study varies: a setting, or the data.
struct Factor {
  std::string key;
  std::vector<std::string> values;
};

/// From KEY=A,B,C, as `--vary` takes it. The values of a key that comes twice are joined.
std::vector<Factor> parse_factors(const std::vector<std::string>& assignments);

/// One value of each factor.
struct StudyCondition {
  std::string name;   ///< "size 50, lognormal"
  std::string stem;   ///< Begins the names of its files.
  Settings varied;    ///< By the factors' keys.
  Settings settings;  ///< Complete, with the first seed.
  DataPaths data;

  bool operator==(const StudyCondition&) const = default;
};

/// What is done with every run of a study.
struct Protocol {
  std::int64_t iterations = 0;  ///< With neither budget, the learner's usual number of steps.
  double seconds = 0;           ///< Of training alone.
  bool curve = false;           ///< Whether to estimate the likelihood during training.
  double effort = 0;            ///< As in EvaluationOptions.
  std::string classifier;       ///< If not empty, each run's accuracy is measured with it.
  int labels = 0;               ///< As in ClassificationTask.
  /// A run whose preprocessing all take. If empty, other data sets take the first one's.
  std::filesystem::path preprocess_from;
  bool own_preprocessing = false;  ///< Each data set is whitened by itself after all.

  bool operator==(const Protocol&) const = default;
};

/// One run of a study.
struct Trial {
  int condition = 0;
  std::int64_t seed = 0;
  std::string id;  ///< Its file's name without the extension: "size-50_seed0".
};

struct Study {
  std::filesystem::path folder;
  std::vector<std::string> keys;  ///< Of the factors.
  std::vector<StudyCondition> conditions;
  int seeds = 1;
  Protocol protocol;

  /// Condition by condition.
  std::vector<Trial> trials() const;
  std::filesystem::path run_file(const Trial& trial) const { return folder / (trial.id + ".h5"); }
  /// Holds the reason while the trial's last attempt stands as failed.
  std::filesystem::path failure_file(const Trial& trial) const {
    return folder / (trial.id + ".failed");
  }
  std::filesystem::path conditions_table() const { return folder / "conditions.csv"; }
  std::filesystem::path runs_table() const { return folder / "runs.csv"; }
  std::filesystem::path slurm_folder() const { return absolute(folder) / "slurm"; }
  Settings settings_of(const Trial& trial) const;
};

/// A study of every combination of the factors' values, on top of the settings in `layers`. It has
/// no folder yet. With no factors, its one condition is called `name`.
Study design_study(const std::vector<Layer>& layers, const DataPaths& data,
                   const std::vector<Factor>& factors, int seeds, const std::string& name = {});

/// Makes the folder, and writes the design. It may hold the same study already, or one that this
/// adds values or seeds to. Another study is refused, unless `existing` has its runs deleted.
void create_study(const Study& study, Existing existing = Existing::refuse);

/// `path` is a study's folder, or its study.json.
Study open_study(const std::filesystem::path& path);
bool is_study(const std::filesystem::path& path);

}  // namespace patchscope
