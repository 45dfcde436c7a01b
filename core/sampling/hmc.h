#pragma once

#include "core/numeric/random.h"
#include "core/sampling/energy.h"

namespace patchscope {

/// A tile of Markov chains, with the energy and its gradient where they stand.
struct Chains {
  explicit Chains(int dimension) : position(make_tile(dimension)), gradient(make_tile(dimension)) {}

  /// Needed whenever the position or the target has changed from outside.
  void refresh(Energy& target) { target.evaluate(position, gradient, &energy); }

  Tile position;
  Tile gradient;
  Lanes energy;
};

/// Follows Hamilton's equations with unit mass, each particle with its own step size.
/// The chains must be fresh, and are left so.
void leapfrog(Energy& target, Chains& chains, Tile& momentum, const Lanes& step, int steps);

/// Returns to `start` the chains of `proposal` for which `chosen` is above 0.
void put_back(const Chains& start, Chains& proposal, const Lanes& chosen);

/// Accepts each proposal with probability min(1, e^−rise), and puts the others back at `start`.
/// NaN is a rejection. Returns the probabilities.
Lanes metropolis(const Chains& start, Chains& proposal, const Lanes& rise, Random& random);

/// Hamiltonian Monte Carlo. It holds only scratch space, and allocates nothing once built.
class Hmc {
 public:
  explicit Hmc(int dimension);

  /// New momenta, `steps` of leapfrog and a Metropolis test, which rejects a NaN. Returns each
  /// chain's probability of acceptance. The chains must be fresh, and are left so.
  Lanes transition(Energy& target, Chains& chains, const Lanes& step, int steps, Random& random);

 private:
  Chains start_;
  Tile momentum_;
};

/// Each step times a random factor from 0 to 1.3. A trajectory of fixed length can last half a
/// period, which mirrors a chain without mixing it, and a short step frees one from a stiff place.
Lanes jittered(const Lanes& step, Random& random);

/// Moves each step size toward the one that is accepted with probability `target`.
void adapt_steps(Lanes& step, const Lanes& acceptance, float target, float speed);

}  // namespace patchscope
