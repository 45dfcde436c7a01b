#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/numeric/matrix.h"

namespace patchscope {

/// Features (N, F), centred and scaled so that a row's norm is about 1, and each row's class.
struct Examples {
  Matrix features;
  std::vector<int> labels;
  int classes = 0;

  Examples select(std::span<const int> rows) const;
};

struct Hyperparameters {
  double c = 0;      ///< The weight of the summed loss against ½‖w‖².
  double gamma = 0;  ///< Of the RBF kernel, exp(−γ‖x − y‖²).
};

/// From features (N, F) to scores (N, classes), of which the highest wins. Any thread may call it.
using Classifier = std::function<Matrix(const Matrix& features, const Progress& progress)>;

struct ClassifierKind {
  std::string name;  ///< As the command line takes it.
  std::string title;
  Classifier (*fit)(const Examples&, const Hyperparameters&, const Progress&) = nullptr;
  Hyperparameters start;  ///< Where the search begins. A value of 0 does not apply.
  int searched_on = 0;    ///< The most examples that one trial of the search is fitted to.
};

const std::vector<ClassifierKind>& classifier_kinds();
/// Throws InputError.
const ClassifierKind& classifier_kind(std::string_view name);

/// Multinomial logistic regression, by L-BFGS.
Classifier fit_logistic(const Examples& examples, const Hyperparameters& chosen,
                        const Progress& progress);
/// One-against-all C-SVMs: by LIBLINEAR with the squared hinge loss, and the other two by LIBSVM.
Classifier fit_linear_svm(const Examples& examples, const Hyperparameters& chosen,
                          const Progress& progress);
Classifier fit_rbf_svm(const Examples& examples, const Hyperparameters& chosen,
                       const Progress& progress);
Classifier fit_intersection_svm(const Examples& examples, const Hyperparameters& chosen,
                                const Progress& progress);

/// features · weights + biases, for weights (F, classes).
Matrix linear_scores(const Matrix& features, const Matrix& weights, std::span<const float> biases);
std::vector<int> highest_scoring(const Matrix& scores);
double share_right(std::span<const int> predicted, std::span<const int> truth);

}  // namespace patchscope
