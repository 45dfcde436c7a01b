#include "core/analysis/classifiers/classification.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "core/analysis/classifiers/selection.h"
#include "core/analysis/features/features.h"
#include "core/base/error.h"
#include "core/data/reading.h"
#include "core/data/split.h"

namespace patchscope {
namespace {

constexpr int kMostClasses = 1000;
constexpr int kMostPixelsASide = 32;

/// The images on one side of the split: their sorted places in the list of all, and their classes.
struct Side {
  std::vector<int> places;
  std::vector<int> labels;
};

Side draw_side(std::span<const int> places, const std::vector<int>& labels, int most,
               std::uint64_t seed) {
  std::vector<int> own_labels;
  own_labels.reserve(places.size());
  for (const int place : places) own_labels.push_back(labels[place]);
  std::vector<int> order = stratified_order(own_labels, seed);
  if (most > 0 && most < std::ssize(order)) order.resize(most);
  Side side;
  for (const int row : order) side.places.push_back(places[row]);
  std::ranges::sort(side.places);
  for (const int place : side.places) side.labels.push_back(labels[place]);
  return side;
}

struct Experiment {
  Experiment(const FeatureMap& map, const ClassificationTask& task, const Progress& progress);

  ImageList images;  ///< The training files, then the test files.
  std::vector<std::string> classes;
  Side train;
  Side test;

 private:
  void name_classes();
  std::vector<int> usable_places(int training_images);
};

Experiment::Experiment(const FeatureMap& map, const ClassificationTask& task,
                       const Progress& progress) {
  const SplitSources sources =
      find_split_sources(task.train, task.test,
                         read_options(DataOptions(map.settings), *map.preprocess), {progress.stop});
  images = list_images(map, sources.train, progress);
  std::ranges::copy(sources.notes, std::back_inserter(images.notes));
  const int training_images = images.labels.size();
  if (!sources.test.empty()) {
    const ImageList more = list_images(map, sources.test, {progress.stop});
    std::ranges::copy(more.sources, std::back_inserter(images.sources));
    std::ranges::copy(more.labels, std::back_inserter(images.labels));
    std::ranges::copy(more.contents, std::back_inserter(images.contents));
    std::ranges::copy(more.notes, std::back_inserter(images.notes));
  }

  name_classes();
  std::vector<int> places = usable_places(training_images);
  std::vector<std::string> names = images.labels;
  std::ranges::replace(names, "", classes.front());
  const std::vector<int> labels = class_indices(names, classes);

  std::size_t trained = std::ranges::lower_bound(places, training_images) - places.begin();
  // The test files of a competition come without their labels.
  if (task.test.empty() && trained == places.size()) {
    // The split ignores the seed, so that every run is tested on the same images.
    const Side all = draw_side(places, labels, 0, 0);
    places = stratified_order(all.labels, 0);
    for (int& place : places) place = all.places[place];
    trained -= trained / 5;
  }
  train = draw_side(std::span(places).first(trained), labels, task.labels, task.seed);
  test = draw_side(std::span(places).subspan(trained), labels, task.tested, 0);
  if (train.places.size() < 2 * classes.size() || test.places.empty()) {
    throw InputError(
        fmt::format("{} labelled training images and {} test images are too few for {} classes, "
                    "each of which needs two.",
                    train.places.size(), test.places.size(), classes.size()));
  }
}

/// The images that have a label, each once. Of one that is on both sides, the test side's stays.
std::vector<int> Experiment::usable_places(int training_images) {
  std::unordered_set<std::uint64_t> seen;
  std::vector<int> places;
  const auto take = [&](int first, int end) {
    int repeats = 0;
    for (int place = first; place < end; ++place) {
      if (images.labels[place].empty()) continue;
      const std::uint64_t content = images.contents[place];
      if (content == 0 || seen.insert(content).second) {
        places.push_back(place);
      } else {
        ++repeats;
      }
    }
    return repeats;
  };
  const int among_test = take(training_images, images.labels.size());
  const std::size_t tested = places.size();
  const int among_training = take(0, training_images);
  if (places.size() == tested && among_training > 0) {
    throw InputError(
        "Every labelled image is a copy of one in the test data, so none is left to train on.");
  }
  if (among_training + among_test > 0) {
    images.notes.push_back(fmt::format(
        "Left out copies of other images, so that none is both trained and tested on: {}.",
        among_training + among_test));
  }
  std::ranges::sort(places);
  return places;
}

void Experiment::name_classes() {
  classes = sorted_classes(images.labels);
  if (std::erase(classes, "") > 0) {
    images.notes.push_back(
        fmt::format("Left out images with no label: {}.", std::ranges::count(images.labels, "")));
  }
  if (classes.size() < 2 || classes.size() > kMostClasses) {
    throw InputError(fmt::format(
        "Classification needs 2 to {} classes, and the labels name {}. Give a folder with one "
        "subfolder for each class, or arrays that come with their labels.",
        kMostClasses, classes.size()));
  }
}

/// A `shape` with no height is set from the first image. `origins`, if given, gets each one's.
Matrix pixels_of(const FeatureMap& map, const ImageList& images, std::span<const int> places,
                 PatchShape& shape, std::vector<Mistake>* origins, const Progress& progress) {
  Matrix pixels;
  int row = 0;
  const auto keep = [&](const StreamedImage& item) {
    const Image& image = item.image;
    if (shape.height == 0) {
      shape = image.shape();
      if (shape.height * shape.width > kMostPixelsASide * kMostPixelsASide) {
        shape = {std::min(shape.height, kMostPixelsASide), std::min(shape.width, kMostPixelsASide),
                 shape.channels};
      }
    }
    if (row == 0) pixels = Matrix(places.size(), shape.size());
    std::ranges::copy(resampled(image, shape.height, shape.width).pixels,
                      pixels.row(row++).begin());
    if (origins != nullptr) origins->push_back({item.file, item.index});
  };
  visit_images(map, images, places, keep, progress);
  return pixels;
}

void tally(const std::vector<int>& predicted, const Side& test, const Matrix& pixels,
           const std::vector<Mistake>& origins, Classification& result) {
  result.accuracy = share_right(predicted, test.labels);
  result.confusion.assign(result.classes.size(), std::vector<int>(result.classes.size()));
  std::vector<int> wrong;
  for (int row = 0; row < std::ssize(predicted); ++row) {
    ++result.confusion[test.labels[row]][predicted[row]];
    if (predicted[row] == test.labels[row]) continue;
    wrong.push_back(row);
    result.mistakes.push_back(
        {origins[row].file, origins[row].index, test.labels[row], predicted[row]});
  }
  result.mistaken_pixels = pixels.select_rows(wrong);
}

}  // namespace

double Classification::standard_error() const {
  return std::sqrt(accuracy * (1 - accuracy) / tested);
}

Classification classify(const FeatureMap& map, const ClassificationTask& task,
                        const Progress& progress) {
  const ClassifierKind& kind = classifier_kind(task.classifier);
  const Experiment experiment(map, task, progress.part(0, 0.02));
  const auto& [images, classes, train, test] = experiment;
  Classification result{.classes = classes,
                        .labels = static_cast<int>(train.places.size()),
                        .tested = static_cast<int>(test.places.size()),
                        .notes = images.notes};
  const Progress own = progress.part(0.02, task.baseline ? 0.75 : 1);

  Examples examples{features_of(map, images, train.places, own.part(0, 0.3)), train.labels,
                    static_cast<int>(classes.size())};
  const Matrix test_features = features_of(map, images, test.places, own.part(0.3, 0.45));
  result.features = examples.features.cols();
  if (test_features.cols() != result.features) {
    throw InputError(
        "The training and the test images differ in size, so they need pooling (--pool).");
  }
  const TunedClassifier tuned =
      tune_and_fit(kind, std::move(examples), task.fixed, task.seed, own.part(0.45, 0.95));
  result.chosen = tuned.chosen;
  result.validation_accuracy = tuned.validation_accuracy;
  result.training_accuracy = tuned.training_accuracy;

  std::vector<Mistake> origins;
  const Matrix test_pixels =
      pixels_of(map, images, test.places, result.pixel_shape, &origins, {progress.stop});
  tally(highest_scoring(tuned.classifier(test_features, own.part(0.95, 1))), test, test_pixels,
        origins, result);
  if (!task.baseline) return result;

  Examples raw{pixels_of(map, images, train.places, result.pixel_shape, nullptr, {progress.stop}),
               train.labels, static_cast<int>(classes.size())};
  const TunedClassifier plain =
      tune_and_fit(kind, std::move(raw), {}, task.seed, progress.part(0.75, 0.98));
  result.pixel_accuracy = share_right(
      highest_scoring(plain.classifier(test_pixels, progress.part(0.98, 1))), test.labels);
  return result;
}

}  // namespace patchscope
