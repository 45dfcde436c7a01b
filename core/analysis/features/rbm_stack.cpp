#include "core/analysis/features/rbm_stack.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/features/column_moments.h"
#include "core/base/error.h"
#include "core/data/size_limits.h"
#include "core/numeric/product.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

constexpr int kMostLayers = 16;
constexpr int kMostUnits = 65536;
constexpr int kRbmBatch = 128;
constexpr float kWeightDecay = 2e-4F;

Matrix unit_probabilities(Matrix input, std::span<const float> bias) {
  for (int r = 0; r < input.rows(); ++r) add_scaled(input.row(r), bias);
  logistic(input.values());
  return input;
}

void subtract_from_rows(Matrix& m, std::span<const float> values) {
  for (int r = 0; r < m.rows(); ++r) add_scaled(m.row(r), values, -1);
}

void squash(Matrix& features, const RbmStack& stack) {
  if (stack.centre.empty()) return;
  subtract_from_rows(features, stack.centre);
  scale_columns(features, stack.gain);
  logistic(features.values());
}

/// Trains with the visible units centred on their means. Otherwise thousands of inputs that share
/// a sign move each hidden unit together, and no one rate suits both that and the rest.
class RbmTrainer {
 public:
  RbmTrainer(const Matrix& data, int units, Random& random)
      : mean_(column_moments(data).mean), velocity_(data.cols(), units) {
    rbm_.weights = random.normal_matrix(data.cols(), units, 0.01F);
    rbm_.hidden_bias.assign(units, 0);
    for (const float mean : mean_)
      rbm_.visible_bias.push_back(std::log((mean + 1e-3F) / (1.001F - mean)));
  }

  /// Returns the batch's sum of squared reconstruction errors.
  double update(Matrix data, float rate, float momentum, Random& random) {
    subtract_from_rows(data, mean_);
    Matrix driven = rbm_.hidden(data);
    Matrix states(driven.rows(), driven.cols());
    random.fill_uniform(states.values());
    std::ranges::transform(states.values(), driven.values(), states.data(), std::less());
    Matrix dream = rbm_.visible(states);
    subtract_from_rows(dream, mean_);
    const Matrix dreamt = rbm_.hidden(dream);

    const float step = rate / data.rows();
    // One product for both phases, since a pass over a large layer is bound by memory.
    Matrix against = dream;
    scale(against.values(), -1);
    multiply(transpose(stack_rows(data, against)), stack_rows(driven, dreamt), velocity_, step,
             momentum);
    add_scaled(rbm_.weights.values(), velocity_.values(), 1, 1 - rate * kWeightDecay);
    add_scaled(data.values(), dream.values(), -1);
    add_scaled(driven.values(), dreamt.values(), -1);
    for (int r = 0; r < data.rows(); ++r) {
      add_scaled(rbm_.visible_bias, data.row(r), step);
      add_scaled(rbm_.hidden_bias, driven.row(r), step);
    }
    return dot(data.values(), data.values());
  }

  /// With the centring folded into the hidden biases.
  BinaryRbm finish() {
    const Matrix mean(1, mean_.size(), mean_);
    add_scaled(rbm_.hidden_bias, product(mean, rbm_.weights).values(), -1);
    return std::move(rbm_);
  }

 private:
  std::vector<float> mean_;
  BinaryRbm rbm_;
  Matrix velocity_;
};

BinaryRbm train_layer(const Matrix& data, int layer, const StackTraining& training,
                      std::span<float> errors, const Progress& progress) {
  const int units = training.sizes[layer];
  check_memory(sizeof(float) * (2.0 * data.cols() + data.rows()) * units, "A layer of the stack");
  Random random(training.seed, "stack", layer);
  RbmTrainer trainer(data, units, random);
  // Every hidden unit learns at once, so a wide layer overshoots at the rate of a narrow one.
  const float first_rate = training.rate * std::min(1.0F, std::sqrt(256.0F / units));
  for (int epoch = 0; epoch < training.epochs; ++epoch) {
    const std::vector<int> order = random.permutation(data.rows());
    double error = 0;
    for (int first = 0; first < data.rows(); first += kRbmBatch) {
      const float done = (epoch + 1.0F * first / data.rows()) / training.epochs;
      progress.report(done);
      const auto batch = std::span(order).subspan(first, std::min(kRbmBatch, data.rows() - first));
      error += trainer.update(data.select_rows(batch), first_rate * std::min(1.0F, 2 - 2 * done),
                              done < 0.1F ? 0.5F : 0.9F, random);
    }
    errors[epoch] = error / data.size();
  }
  return trainer.finish();
}

}  // namespace

Matrix BinaryRbm::hidden(const Matrix& visible) const {
  return unit_probabilities(product(visible, weights), hidden_bias);
}

Matrix BinaryRbm::visible(const Matrix& hidden) const {
  return unit_probabilities(product(hidden, transpose(weights)), visible_bias);
}

Matrix RbmStack::apply(Matrix features, int depth) const {
  if (features.cols() != layers.at(0).weights.rows()) {
    throw InputError(fmt::format(
        "The stack was trained on {} features, and these images give {}. Use images of the same "
        "size, or train it on pooled features.",
        layers[0].weights.rows(), features.cols()));
  }
  squash(features, *this);
  for (int layer = 0; layer < depth; ++layer) features = layers.at(layer).hidden(features);
  return features;
}

RbmStack RbmStack::under(RbmStack top, int depth) const {
  Matrix all(depth + top.errors.rows(), std::max(errors.cols(), top.errors.cols()));
  all.set_block(0, 0, errors.row_range(0, depth));
  all.set_block(depth, 0, top.errors);
  top.layers.insert(top.layers.begin(), layers.begin(), layers.begin() + depth);
  return {centre, gain, std::move(top.layers), all};
}

Record RbmStack::record() const {
  Record record{.matrices = {{"errors", errors}}};
  if (!centre.empty()) record.vectors = {{"centre", centre}, {"gain", gain}};
  for (std::size_t i = 0; i < layers.size(); ++i) {
    record.matrices[fmt::format("W{}", i + 1)] = layers[i].weights;
    record.vectors[fmt::format("a{}", i + 1)] = layers[i].visible_bias;
    record.vectors[fmt::format("b{}", i + 1)] = layers[i].hidden_bias;
  }
  return record;
}

RbmStack RbmStack::from_record(const Record& record) {
  RbmStack stack;
  int inputs = record.matrix("W1").rows();
  if (record.vectors.contains("centre")) {
    stack.centre = record.vector("centre", inputs);
    stack.gain = record.vector("gain", inputs);
  }
  for (int i = 1; record.matrices.contains(fmt::format("W{}", i)); ++i) {
    const Matrix& weights = record.matrix(fmt::format("W{}", i), inputs);
    stack.layers.push_back({weights, record.vector(fmt::format("a{}", i), inputs),
                            record.vector(fmt::format("b{}", i), weights.cols())});
    inputs = weights.cols();
  }
  stack.errors = record.matrix("errors", stack.layers.size());
  return stack;
}

void check_stack_training(const StackTraining& training, int kept) {
  const auto fits = [](int units) { return units >= 1 && units <= kMostUnits; };
  if (training.sizes.empty() || kept + training.sizes.size() > kMostLayers ||
      !std::ranges::all_of(training.sizes, fits)) {
    throw InputError(
        fmt::format("A stack has 1 to {} layers, each of 1 to {} units.", kMostLayers, kMostUnits));
  }
}

RbmStack train_stack(Matrix features, const StackTraining& training, const Progress& progress) {
  check_stack_training(training);
  RbmStack stack{.errors = Matrix(training.sizes.size(), training.epochs)};
  if (training.scaled_rows ||
      std::ranges::any_of(features.values(), [](float v) { return v < 0 || v > 1.001F; })) {
    const ColumnMoments moments = column_moments(features);
    stack.centre = moments.mean;
    stack.gain = moments.gains(2);
    squash(features, stack);
  }
  const double count = training.sizes.size();
  for (int layer = 0; layer < count; ++layer) {
    if (layer > 0) features = stack.layers.back().hidden(features);
    stack.layers.push_back(train_layer(features, layer, training, stack.errors.row(layer),
                                       progress.part(layer / count, (layer + 1) / count)));
  }
  return stack;
}

}  // namespace patchscope
