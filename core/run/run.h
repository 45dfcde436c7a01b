#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/analysis/likelihood.h"
#include "core/base/protected_files.h"
#include "core/data/patch_facts.h"
#include "core/data/preprocess.h"
#include "core/run/schedule.h"
#include "core/run/snapshot.h"

namespace patchscope {

/// Where a run's patches come from. With no paths, from the bundled photographs, or from a known
/// model if the settings ask for one.
struct DataPaths {
  std::vector<std::filesystem::path> train;
  std::vector<std::filesystem::path> test;  ///< If empty, a part of `train` is held out.

  bool operator==(const DataPaths&) const = default;
};

struct Additions;

/// The patches that a run keeps, so that it can be viewed and scored without its data.
struct RunPatches {
  Matrix held_out;              ///< (N, L), whitened: all of them.
  HeldOutFacts facts;           ///< Of those.
  Matrix training;              ///< (n, L), whitened: a few thousand, evenly spaced.
  int training_count = 0;       ///< How many the run trains on.
  std::string hash;             ///< Of all the training patches, to know them again.
  std::vector<DataFile> files;  ///< Those that they were cut from.
  /// Keeps every writer off those files for as long as the run is open.
  std::shared_ptr<const ProtectedFiles> protection;
};

/// A provisional held-out log-likelihood: a short annealing on a fixed subset, in nats per patch.
struct LikelihoodPoint {
  std::int64_t iteration = 0;
  double seconds = 0;
  double mean = 0;
  double standard_error = 0;  ///< Over patches.
};

/// A learner's Measure through the run. The three arrays have one length.
struct Curve {
  std::string id;
  std::string title;
  std::vector<double> iterations;
  std::vector<double> seconds;
  std::vector<double> values;
};

/// A live change. The step that follows `iteration` steps is the first to feel it.
struct Change {
  std::int64_t iteration = 0;
  double seconds = 0;
  std::string key;
  Value from;
  Value to;
};

/// A simple model fitted to the same data, and scored on the likelihood curve's patches.
struct Baseline {
  std::string kind;
  std::string title;
  double log_likelihood = 0;
};

/// A full evaluation on the run's own held-out patches.
struct StoredEvaluation {
  std::int64_t iteration = 0;
  Evaluation evaluation;
  std::int64_t changes = 0;  ///< How many live changes the run had seen.
};

/// All that is known of a run: a plain value, and cheap to copy, since what is large is shared and
/// never changes. Pages, figures and subcommands read it, and a Runner brings it up to date.
struct Run {
  std::string name;  ///< The user's text.
  SnapshotPtr latest;
  std::shared_ptr<const Preprocess> preprocess;
  /// Never null, but its matrices are empty if the file held only a model.
  std::shared_ptr<const RunPatches> patches = std::make_shared<RunPatches>();
  DataPaths data;
  ModelPtr truth;  ///< The model that made the data in a recovery experiment, and otherwise null.

  std::vector<SnapshotPtr> history;  ///< Oldest first, thinned; `latest` may be newer than all.
  std::vector<LikelihoodPoint> likelihood;
  std::vector<Curve> curves;
  std::vector<Baseline> baselines;
  std::shared_ptr<const StoredEvaluation> evaluation;  ///< May be null, or of an earlier model.

  /// With the settings and the data, these two replay the run.
  std::vector<Change> changes;
  std::vector<Plan> plans;

  /// What else is saved with the run, such as a stack of RBMs, under /extras/NAME.
  std::map<std::string, std::shared_ptr<const Record>> extras;
  /// The groups and attributes that the user has added to the run's file. Usually null.
  std::shared_ptr<const Additions> additions;
  /// Learner::state() at `latest`, for an exact resume. Usually null.
  std::shared_ptr<const Record> checkpoint;

  const Model& model() const { return *latest->model; }
  const Settings& settings() const { return latest->settings; }
  /// The settings before any live change.
  Settings initial_settings() const;
  /// The stored evaluation if it is of the latest model, and otherwise null.
  const Evaluation* current_evaluation() const;
  /// Marks an evaluation as that of the latest model, for `evaluation` or Runner::store.
  std::shared_ptr<const StoredEvaluation> stamped(Evaluation result) const;
};

}  // namespace patchscope
