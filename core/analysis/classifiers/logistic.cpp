#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/analysis/classifiers/classifier.h"
#include "core/numeric/lbfgs.h"
#include "core/numeric/linalg.h"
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

/// (I + SᵀS / τ)^(−½) for a sample S of the rows, whose mean squared norm is τ. The search runs
/// through it, since a few strong components of the features would otherwise set its step.
class Preconditioner {
 public:
  explicit Preconditioner(const Matrix& features) {
    constexpr int kMostSampled = 512;
    const Matrix sample = features.evenly_spaced(std::clamp(features.rows() / 8, 1, kMostSampled));
    Eigensystem gram = symmetric_eigensystem(product(sample, transpose(sample)));
    const double tau = std::max(1e-12, dot(sample.values(), sample.values()) / sample.rows());
    for (int i = 0; i < sample.rows(); ++i) {
      const double root = std::sqrt(1 + std::max(0.0, gram.values[i]) / tau);
      scale(gram.vectors.row(i), 1 / std::sqrt(tau * root * (root + 1)));
    }
    directions_ = product(gram.vectors, sample);
  }

  Matrix operator()(Matrix weights) const {
    multiply(transpose(directions_), product(directions_, weights), weights, -1, 1);
    return weights;
  }

  /// In these units a bias is as stiff as a weight along a strong component.
  float bias_unit() const { return 1 / std::sqrt(directions_.rows()); }

 private:
  Matrix directions_;  ///< D, for I − DᵀD.
};

}  // namespace

Classifier fit_logistic(const Examples& examples, const Hyperparameters& chosen,
                        const Progress& progress) {
  const Matrix& features = examples.features;
  const int classes = examples.classes;
  const std::size_t weight_count = 1ULL * features.cols() * classes;
  const Preconditioner precondition(features);
  const float bias_unit = precondition.bias_unit();
  const auto unpack = [&](std::span<const float> x) {
    std::vector biases(x.begin() + weight_count, x.end());
    scale(biases, bias_unit);
    return std::pair(precondition(Matrix(features.cols(), classes, x.first(weight_count))), biases);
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
      add_scaled(gradient.subspan(weight_count), slopes.row(r), bias_unit);
    }
    Matrix pull = weights;
    multiply(transpose(features), slopes, pull, 1, 1 / chosen.c);
    std::ranges::copy(precondition(std::move(pull)).values(), gradient.begin());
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
