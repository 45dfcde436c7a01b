#pragma once

#include "core/models/model.h"

namespace patchscope {

/// The soft-threshold code of Coates and Ng (2011), which takes one product and no inference. With
/// the vectors w of the model's first bank at unit length, and y = w·x / √(‖x‖²/L + ε), the code is
/// every max(0, y − threshold) and then every max(0, −y − threshold). Any thread may use one.
class Rectifier {
 public:
  /// Throws InputError if the model has no such vectors.
  Rectifier(const Model& model, float threshold);

  /// From whitened patches (N, L) to codes (N, 2 · vectors).
  Matrix operator()(Matrix patches) const;

 private:
  Matrix filters_;  ///< (L, vectors)
  float threshold_;
};

}  // namespace patchscope
