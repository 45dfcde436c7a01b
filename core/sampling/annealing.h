#pragma once

#include <array>
#include <vector>

#include "core/base/progress.h"
#include "core/sampling/hmc.h"

namespace patchscope {

/// The energies E₀ + β (E₁ − E₀), from a density that is easy to draw from to the target.
class Bridge : public Energy {
 public:
  void set_beta(float beta) { beta_ = beta; }
  float beta() const { return beta_; }

  /// A move between modes that Hamiltonian dynamics cannot make, for a density that has one.
  /// The chains must be fresh, and are left so.
  virtual void jump(Chains& /*chains*/, Random& /*random*/) {}
  /// For each coordinate, how many times wider the density is at this β than at 1; or empty.
  virtual std::vector<float> widths() const { return {}; }

 private:
  float beta_ = 1;
};

struct AnnealingPath {
  int temperatures = 0;
  int leapfrog_steps = 0;  ///< At each temperature.
  /// β is this power of the way along the path. From a prior, a likelihood begins to tell at a tiny
  /// β, so most of the path should lie near 0.
  float power = 4;
  /// Each lane's step size, at evenly spaced places from β = 0 to 1.
  std::vector<Lanes> steps;
};

/// Fills in the path's steps from a short pilot run, which uses up `chains`, drawn at β = 0.
/// Steps that adapted within the run itself would overstate Z, by about 0.1 nats.
/// Lanes 2i and 2i + 1 must share a target.
void tune_steps(Bridge& bridge, Chains& chains, AnnealingPath& path, Random& random,
                const Progress& progress);

enum class Direction { forward, reverse };
using LogWeights = std::array<double, kLanes>;

/// Hamiltonian annealed importance sampling, forward from β = 0 or in reverse from β = 1. From
/// exact draws at the start, the mean of e^weight is Z(end) / Z(start).
LogWeights anneal(Bridge& bridge, Chains& chains, const AnnealingPath& path, Direction direction,
                  Random& random, const Progress& progress);

}  // namespace patchscope
