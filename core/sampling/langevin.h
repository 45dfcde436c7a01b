#pragma once

#include "core/sampling/hmc.h"

namespace patchscope {

/// Langevin dynamics with partial momentum refreshment and no rejection. After each leapfrog step,
/// p ← √(1 − β) p + √β r with β = 1 − 2^−ε, which replaces half of p's power in unit time.
class Langevin {
 public:
  explicit Langevin(int dimension) : noise_(make_tile(dimension)) {}

  /// The chains must be fresh, and are left so.
  void run(Energy& target, Chains& chains, Tile& momentum, const Lanes& step, int steps,
           Random& random);

 private:
  Tile noise_;
};

}  // namespace patchscope
