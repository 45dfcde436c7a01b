#pragma once

#include <optional>
#include <stop_token>

#include "core/models/model.h"

namespace patchscope {

/// Notices a model that is still finite but has become far worse than it was, by a rough likelihood
/// of a few training patches.
class FitCheck {
 public:
  explicit FitCheck(const Matrix& training);

  /// Throws Diverged. A check that is stopped is left out.
  void check(const Model& model, const std::stop_token& stop);
  /// After the user has changed the model, earlier scores say nothing about it.
  void forget() { best_.reset(); }

 private:
  Matrix patches_;
  std::optional<double> best_;
};

}  // namespace patchscope
