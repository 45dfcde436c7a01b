#pragma once

#include <functional>
#include <span>

namespace patchscope {

/// Returns the value at `x`, and writes the gradient.
using Objective = std::function<double(std::span<const float> x, std::span<float> gradient)>;

/// At most `iterations` of L-BFGS. Leaves the best point met in `x`, also when a line search
/// fails, and returns its value. It stops early once ‖gradient‖ falls below `tolerance`.
double minimise_lbfgs(const Objective& objective, std::span<float> x, int iterations,
                      double tolerance = 1e-6);

}  // namespace patchscope
