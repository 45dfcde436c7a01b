#pragma once

#include <optional>

#include "core/analysis/classifiers/classifier.h"
#include "core/analysis/features/feature_map.h"
#include "core/data/dataset.h"

namespace patchscope {

struct ClassificationTask {
  Paths train;
  /// If empty: what is named as test data among `train`, or else a fifth of its images.
  Paths test;
  std::string classifier = "logistic";
  int labels = 0;  ///< The most labelled examples, drawn evenly from the classes. 0 takes all.
  int tested = 0;  ///< The same for the test images.
  Hyperparameters fixed;  ///< Those at 0 are chosen on a validation split.
  bool baseline = false;  ///< Whether to classify the raw pixels too.
  std::uint64_t seed = 0;
};

struct Mistake {
  std::filesystem::path file;
  int index = 0;  ///< Within the file.
  int truth = 0;
  int predicted = 0;
};

struct Classification {
  std::vector<std::string> classes;
  int labels = 0;
  int tested = 0;
  int features = 0;
  Hyperparameters chosen;

  // Shares from 0 to 1.
  double accuracy = 0;
  double training_accuracy = 0;
  std::optional<double> validation_accuracy;
  std::optional<double> pixel_accuracy;  ///< Of the same classifier, tuned anew, on raw pixels.

  std::vector<std::vector<int>> confusion;  ///< [true class][predicted class]
  std::vector<Mistake> mistakes;
  /// Each mistake's image, at most 32 pixels a side, as the baseline sees it.
  Matrix mistaken_pixels;
  PatchShape pixel_shape;
  std::vector<std::string> notes;

  /// Of `accuracy`, from the test set's size.
  double standard_error() const;
};

/// Trains a classifier on the features of labelled images, and tests it on others. Throws
/// InputError or Cancelled.
Classification classify(const FeatureMap& map, const ClassificationTask& task,
                        const Progress& progress = {});

}  // namespace patchscope
