#include "core/analysis/classifiers/classifier.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/base/error.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"

namespace patchscope {

Examples Examples::select(std::span<const int> rows) const {
  Examples part{.features = features.select_rows(rows), .classes = classes};
  for (const int row : rows) part.labels.push_back(labels[row]);
  return part;
}

const std::vector<ClassifierKind>& classifier_kinds() {
  static const std::vector<ClassifierKind> kinds{
      {"logistic", "Logistic regression", fit_logistic, {.c = 10}, 20000},
      {"linear", "Linear SVM", fit_linear_svm, {.c = 1}, 10000},
      {"rbf", "RBF SVM", fit_rbf_svm, {.c = 10, .gamma = 1}, 4000},
      {"intersection", "Intersection SVM", fit_intersection_svm, {.c = 3}, 4000}};
  return kinds;
}

const ClassifierKind& classifier_kind(std::string_view name) {
  const auto found = std::ranges::find(classifier_kinds(), name, &ClassifierKind::name);
  if (found == classifier_kinds().end())
    throw InputError(fmt::format("There is no classifier \"{}\".", name));
  return *found;
}

Matrix linear_scores(const Matrix& features, const Matrix& weights, std::span<const float> biases) {
  Matrix scores = product(features, weights);
  for (int r = 0; r < scores.rows(); ++r) add_scaled(scores.row(r), biases);
  return scores;
}

std::vector<int> highest_scoring(const Matrix& scores) {
  std::vector<int> winners(scores.rows());
  for (int r = 0; r < scores.rows(); ++r) {
    winners[r] = std::ranges::max_element(scores.row(r)) - scores.row(r).begin();
  }
  return winners;
}

double share_right(std::span<const int> predicted, std::span<const int> truth) {
  return std::inner_product(truth.begin(), truth.end(), predicted.begin(), 0.0, std::plus(),
                            std::equal_to()) /
         truth.size();
}

}  // namespace patchscope
