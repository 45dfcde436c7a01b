#pragma once

#include <vector>

#include "core/sampling/energy.h"

namespace patchscope {

/// The arrays θ of an undirected model, in an order that each family fixes. A filter is a row.
using Parameters = std::vector<Matrix>;

/// F(x; θ), with p(x) = exp(−F(x)) / Z.
class FreeEnergy : public Energy {
 public:
  /// Needed before the first evaluation and after every change of the parameters. They must keep
  /// their shapes, and outlive their use here.
  virtual void bind(const Parameters& parameters) = 0;

  /// gradient += Σ weight · ∂F/∂θ over the lanes of `position`, whose energy was the last to be
  /// evaluated. It overwrites that evaluation. Arrays that are empty in `gradient` are skipped.
  virtual void add_gradient(const Tile& position, const Lanes& weights, Parameters& gradient) = 0;
};

}  // namespace patchscope
