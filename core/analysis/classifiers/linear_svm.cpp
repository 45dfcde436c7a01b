#include <linear.h>

#include <atomic>
#include <mutex>

#include "core/analysis/classifiers/classifier.h"
#include "core/data/size_limits.h"
#include "core/numeric/parallel.h"

namespace patchscope {
namespace {

/// LIBLINEAR's sparse form of a dense matrix, with a constant last feature for the bias.
struct LinearRows {
  explicit LinearRows(const Matrix& features) {
    const std::size_t length = features.cols() + 2;
    check_memory(1.0 * sizeof(feature_node) * length * features.rows(),
                 "Unlike logistic regression, a linear SVM copies the features. That");
    nodes.reserve(length * features.rows());
    for (int r = 0; r < features.rows(); ++r) {
      rows.push_back(nodes.data() + nodes.size());
      for (int c = 0; c < features.cols(); ++c) nodes.push_back({c + 1, features(r, c)});
      nodes.push_back({features.cols() + 1, 1});
      nodes.push_back({-1, 0});
    }
  }

  std::vector<feature_node> nodes;
  std::vector<feature_node*> rows;
};

/// Older versions of LIBLINEAR always penalise the bias. Newer ones must be told to.
void penalise_bias(auto& options) {
  if constexpr (requires { options.regularize_bias; }) options.regularize_bias = 1;
}

}  // namespace

Classifier fit_linear_svm(const Examples& examples, const Hyperparameters& chosen,
                          const Progress& progress) {
  static std::once_flag silenced;
  std::call_once(silenced, set_print_string_function, [](const char* /*text*/) {});
  const int inputs = examples.features.cols();
  LinearRows data(examples.features);
  Matrix weights(inputs, examples.classes);
  std::vector<float> biases(examples.classes);
  std::atomic<int> done = 0;
  parallel_for(examples.classes, [&](int own, int /*worker*/) {
    std::vector<double> signs;
    signs.reserve(examples.labels.size());
    for (const int label : examples.labels) signs.push_back(label == own ? 1 : -1);
    const problem task{.l = examples.features.rows(),
                       .n = inputs + 1,
                       .y = signs.data(),
                       .x = data.rows.data(),
                       .bias = 1};
    // The primal solver draws no random numbers, as the dual ones do from the process's rand().
    parameter options{.solver_type = L2R_L2LOSS_SVC, .eps = 0.01, .C = chosen.c};
    penalise_bias(options);
    model* fitted = train(&task, &options);
    const int side = fitted->label[0];
    for (int i = 0; i < inputs; ++i) weights(i, own) = side * fitted->w[i];
    biases[own] = side * fitted->w[inputs];
    free_and_destroy_model(&fitted);
    progress.report(1.0 * ++done / examples.classes);
  });
  return [weights, biases](const Matrix& rows, const Progress& /*progress*/) {
    return linear_scores(rows, weights, biases);
  };
}

}  // namespace patchscope
