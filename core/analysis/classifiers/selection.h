#pragma once

#include <cstdint>
#include <optional>

#include "core/analysis/classifiers/classifier.h"

namespace patchscope {

/// The rows in a random order whose every beginning has the classes in their overall proportions.
std::vector<int> stratified_order(std::span<const int> labels, std::uint64_t seed);

struct TunedClassifier {
  Classifier classifier;  ///< Takes features in their own units.
  Hyperparameters chosen;
  std::optional<double> validation_accuracy;  ///< Nothing if there was nothing to choose.
  double training_accuracy = 0;
};

/// Scales the features, chooses each hyperparameter that `fixed` leaves at 0 on a fifth of the
/// examples, then fits to them all. It never sees a test set.
TunedClassifier tune_and_fit(const ClassifierKind& kind, Examples examples,
                             const Hyperparameters& fixed, std::uint64_t seed,
                             const Progress& progress = {});

}  // namespace patchscope
