#pragma once

#include <cstdint>
#include <vector>

#include "core/base/progress.h"
#include "core/models/record.h"

namespace patchscope {

/// A restricted Boltzmann machine with binary units: p(v, h) ∝ exp(vᵀWh + aᵀv + bᵀh).
struct BinaryRbm {
  Matrix weights;  ///< (visible, hidden)
  std::vector<float> visible_bias;
  std::vector<float> hidden_bias;

  /// p(h = 1 | v), (N, hidden).
  Matrix hidden(const Matrix& visible) const;
  /// p(v = 1 | h), (N, visible).
  Matrix visible(const Matrix& hidden) const;
};

struct StackTraining {
  std::vector<int> sizes;  ///< The hidden units of each layer, from the bottom.
  int epochs = 10;
  float rate = 0.05F;
  std::uint64_t seed = 0;
  bool scaled_rows = false;  ///< The features are no probabilities, even if they lie in [0, 1].
};

/// RBMs on top of a model's features, each on the hidden probabilities of the one below: a deep
/// belief net (Hinton, Osindero and Teh 2006). Any thread may use one.
struct RbmStack {
  /// Features that are not probabilities already enter as logistic((feature − centre) · gain).
  /// Both are empty otherwise.
  std::vector<float> centre;
  std::vector<float> gain;
  std::vector<BinaryRbm> layers;
  /// For each layer and epoch, the mean squared error of a one-step reconstruction; 0 past the
  /// layer's last epoch.
  Matrix errors;

  /// The hidden probabilities of layer `depth`, which counts from 1. Throws InputError if the
  /// features are not as many as the stack was trained on.
  Matrix apply(Matrix features, int depth) const;

  /// The lowest `depth` layers, under those of `top`, which was trained on their output.
  RbmStack under(RbmStack top, int depth) const;

  Record record() const;
  /// Throws InputError.
  static RbmStack from_record(const Record& record);
};

/// Layer by layer, by contrastive divergence with one step. Throws InputError past the limits.
RbmStack train_stack(Matrix features, const StackTraining& training, const Progress& progress = {});

/// Throws the InputError that training on `kept` layers would, before any features are computed.
void check_stack_training(const StackTraining& training, int kept = 0);

}  // namespace patchscope
