#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/analysis/classifiers/classifier.h"
#include "core/numeric/lbfgs.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

constexpr int kLogisticIterations = 300;

/// Returns −log softmax(scores)[label], and leaves its gradient in `scores`.
double cross_entropy(std::span<float> scores, int label) {
  const float peak = std::ranges::max(scores);
  const double own = scores[label] - peak;
  for (float& score : scores) score = std::exp(score - peak);
  const double total = std::accumulate(scores.begin(), scores.end(), 0.0);
  scale(scores, 1 / total);
  scores[label] -= 1;
  return std::log(total) - own;
}

}  // namespace

Classifier fit_logistic(const Examples& examples, const Hyperparameters& chosen,
                        const Progress& progress) {
  const Matrix& features = examples.features;
  const int classes = examples.classes;
  const std::size_t weight_count = 1ULL * features.cols() * classes;
  // In these units a bias is as stiff as a weight along a strong component of the features.
  constexpr float kBiasUnit = 0.2F;
  const auto unpack = [=, inputs = features.cols()](std::span<const float> x) {
    std::vector biases(x.begin() + weight_count, x.end());
    scale(biases, kBiasUnit);
    return std::pair(Matrix(inputs, classes, x.first(weight_count)), biases);
  };

  int calls = 0;
  const Objective mean_loss = [&](std::span<const float> x, std::span<float> gradient) {
    progress.report(std::min(1.0, 1.0 * calls++ / kLogisticIterations));
    const auto [weights, biases] = unpack(x);
    Matrix slopes = linear_scores(features, weights, biases);
    std::ranges::fill(gradient, 0);
    double loss = dot(weights.values(), weights.values()) / (2 * chosen.c);
    for (int r = 0; r < slopes.rows(); ++r) {
      loss += cross_entropy(slopes.row(r), examples.labels[r]);
      add_scaled(gradient.subspan(weight_count), slopes.row(r), kBiasUnit);
    }
    add_scaled(gradient.first(weight_count), product(transpose(features), slopes).values());
    add_scaled(gradient.first(weight_count), weights.values(), 1 / chosen.c);
    scale(gradient, 1.0F / features.rows());
    return loss / features.rows();
  };
  std::vector<float> x(weight_count + classes);
  minimise_lbfgs(mean_loss, x, kLogisticIterations, 3e-5);
  return [fitted = unpack(x)](const Matrix& rows, const Progress& /*progress*/) {
    return linear_scores(rows, fitted.first, fitted.second);
  };
}

}  // namespace patchscope
