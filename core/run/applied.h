#pragma once

#include <optional>

#include "core/analysis/classifiers/classification.h"
#include "core/analysis/features/feature_map.h"
#include "core/run/run.h"

// What putting a model to work keeps with its run, among Run::extras.

namespace patchscope {

/// The groups that the user has starred: a list under each grouping's id.
inline constexpr const char* kStarsExtra = "starred_groups";
inline constexpr const char* kStackExtra = "stack";
inline constexpr const char* kClassificationExtra = "classification";
inline constexpr const char* kCoherenceExtra = "coherence";

/// Null unless it was made from the run's latest model.
const Record* current_extra(const Run& run, const char* name);

/// For the run's latest model. With a `depth` above 0, through that many layers of its stack, and
/// with the options that the stack was trained under. Throws InputError if there is no such layer,
/// or if the model has changed since.
FeatureMap feature_map(const Run& run, const FeatureOptions& options, int depth = 0);
/// The features that the run's own settings ask for, which every front gives by default.
FeatureMap feature_map(const Run& run);

std::shared_ptr<const Record> stack_extra(const Run& run, const RbmStack& stack,
                                          const FeatureOptions& options);
/// The hidden units of each layer of a stack that belongs to the latest model; empty if none does.
std::vector<int> stack_sizes(const Run& run);

/// One point of accuracy against likelihood.
struct StoredAccuracy {
  double accuracy = 0;
  double standard_error = 0;
  /// The classifier and the numbers of examples. Accuracies compare only under the same.
  std::string protocol;
  /// A quick estimate on the first held-out patches, made in the same way for every run.
  std::optional<double> log_likelihood;
};

/// It estimates the likelihood too, which takes a few seconds.
std::shared_ptr<const Record> classification_extra(const Run& run, const ClassificationTask& task,
                                                   const Classification& result,
                                                   const Progress& progress = {});
std::optional<StoredAccuracy> stored_accuracy(const Run& run);

}  // namespace patchscope
