#include "core/analysis/classifiers/selection.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/analysis/features/column_moments.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

constexpr int kMostValidated = 5000;
constexpr int kUsualTrials = 8;

struct Standardiser {
  explicit Standardiser(const Matrix& features) {
    const ColumnMoments moments = column_moments(features);
    mean = moments.mean;
    gains = moments.gains(1 / std::sqrt(features.cols()));
  }

  void apply(Matrix& features) const {
    for (int r = 0; r < features.rows(); ++r) add_scaled(features.row(r), mean, -1);
    scale_columns(features, gains);
  }

  std::vector<float> mean;
  std::vector<float> gains;
};

/// Climbs from the kind's starting point, over a grid with steps of √10 in C and of 2 in γ.
class GridClimb {
 public:
  GridClimb(const ClassifierKind& kind, const Examples& examples, std::uint64_t seed,
            const Progress& progress)
      : kind_(kind), progress_(progress) {
    const std::vector<int> order = stratified_order(examples.labels, seed);
    const int count = order.size();
    const int validated = std::clamp(count / 5, 1, kMostValidated);
    fitted_ =
        examples.select(std::span(order).first(std::min(count - validated, kind.searched_on)));
    validated_ = examples.select(std::span(order).last(validated));
  }

  double accuracy(const Hyperparameters& point) {
    const std::pair key(point.c, point.gamma);
    if (const auto known = tried_.find(key); known != tried_.end()) return known->second;
    const auto share = [](double trials) { return 1 - std::exp(-trials / kUsualTrials); };
    const Progress part = progress_.part(share(tried_.size()), share(tried_.size() + 1));
    const Matrix scores = kind_.fit(fitted_, point, part)(validated_.features, {progress_.stop});
    return tried_[key] = share_right(highest_scoring(scores), validated_.labels);
  }

  /// Moves one value down or up for as long as that helps.
  void climb(Hyperparameters& best, double Hyperparameters::*value, double step) {
    constexpr int kMostSteps = 6;
    for (const double factor : {1 / step, step}) {
      int steps = 0;
      for (; steps < kMostSteps; ++steps) {
        Hyperparameters next = best;
        next.*value *= factor;
        if (accuracy(next) <= accuracy(best)) break;
        best = next;
      }
      if (steps > 0) return;
    }
  }

 private:
  const ClassifierKind& kind_;
  Progress progress_;
  Examples fitted_;
  Examples validated_;
  std::map<std::pair<double, double>, double> tried_;
};

}  // namespace

std::vector<int> stratified_order(std::span<const int> labels, std::uint64_t seed) {
  std::vector<int> order = Random(seed, "examples").permutation(labels.size());
  std::map<int, double> totals;
  for (const int label : labels) ++totals[label];
  // Each class is spread evenly from 0 to 1, so every one comes once before any comes twice.
  std::map<int, double> seen;
  std::vector<double> places(labels.size());
  for (const int row : order) places[row] = seen[labels[row]]++ / totals[labels[row]];
  std::ranges::stable_sort(order, {}, [&](int row) { return places[row]; });
  return order;
}

TunedClassifier tune_and_fit(const ClassifierKind& kind, Examples examples,
                             const Hyperparameters& fixed, std::uint64_t seed,
                             const Progress& progress) {
  const Standardiser standardiser(examples.features);
  standardiser.apply(examples.features);

  TunedClassifier result{.chosen = kind.start};
  if (fixed.c > 0) result.chosen.c = fixed.c;
  if (fixed.gamma > 0 && kind.start.gamma > 0) result.chosen.gamma = fixed.gamma;
  const bool choose_gamma = kind.start.gamma > 0 && fixed.gamma == 0;
  if (fixed.c == 0 || choose_gamma) {
    GridClimb search(kind, examples, seed, progress.part(0, 0.6));
    if (choose_gamma) search.climb(result.chosen, &Hyperparameters::gamma, 2);
    if (fixed.c == 0) search.climb(result.chosen, &Hyperparameters::c, std::sqrt(10));
    result.validation_accuracy = search.accuracy(result.chosen);
  }

  const Classifier fitted = kind.fit(examples, result.chosen, progress.part(0.6, 0.95));
  result.training_accuracy = share_right(
      highest_scoring(fitted(examples.features, progress.part(0.95, 1))), examples.labels);
  result.classifier = [fitted, standardiser](Matrix features, const Progress& scoring) {
    standardiser.apply(features);
    return fitted(features, scoring);
  };
  return result;
}

}  // namespace patchscope
