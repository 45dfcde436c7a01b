#pragma once

#include "core/numeric/matrix.h"

namespace patchscope {

/// The coordinates in which an optimiser moves an array. They are a linear map about the array's
/// present values, chosen so that steps of one size suit all of them.
enum class Coordinates {
  plain,
  /// Each entry changes by a factor.
  positive,
  /// Each row has a direction and a log length. The lengths set the model's contrast. In plain
  /// coordinates they learn slowly, because the noise in the directions dominates their gradient.
  filters,
  /// Each row keeps its sum, and steps are taken in the square roots of its entries, so that
  /// gradient noise barely moves the entries at 0.
  pools,
};

/// From a gradient with respect to `array` to one in the coordinates. It resizes `pulled`.
void pull_gradient(Coordinates coordinates, const Matrix& array, const Matrix& gradient,
                   Matrix& pulled);

/// From a step in the coordinates to the change of `array`: the transpose of pull_gradient().
void push_step(Coordinates coordinates, const Matrix& array, const Matrix& step, Matrix& change);

}  // namespace patchscope
