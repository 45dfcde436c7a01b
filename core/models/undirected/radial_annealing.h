#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/base/progress.h"
#include "core/models/estimate.h"
#include "core/sampling/energy.h"

// Z = ∫ Z(r) dr, where Z(r) is the mass of exp(−F) on the sphere of radius r. Annealing moves
// chains from one sphere to the next, so it visits every contrast whatever modes the model has.

namespace patchscope {

struct RadialTarget {
  /// Makes F. It is called from several threads.
  std::function<std::unique_ptr<Energy>()> energy;
  /// A radius past which there is certainly no mass. Without one, a pilot run finds the tail.
  std::optional<double> outer_radius;
  /// For a model that normalises each sphere by itself: the radii whose spheres are wanted. The
  /// estimate's `probabilities` and `error` then refer to these.
  std::vector<float> radii;
  Matrix excluded;  ///< As in SphereEnergy.
};

/// Radii that are spaced evenly below the knee, and geometrically above it.
struct RadialPath {
  double knee = 1;
  double span = 1;

  /// `along` runs from 0, the origin, to 1.
  double radius(double along) const;
  double along(double radius) const;
};

/// The mean of exp(−F) over one sphere.
struct SphereMean {
  double log_mean = 0;
  double slope = 0;  ///< Of log_mean, against log r.
};

struct EnergyRange {
  float low = INFINITY;
  float high = -INFINITY;

  void include(float energy) {
    low = std::min(low, energy);
    high = std::max(high, energy);
  }
  /// With a margin, since a few chains do not reach the tails of their own mode.
  bool is_near(float energy) const {
    const float margin = 1 + (high - low) / 4;
    return energy >= low - margin && energy <= high + margin;
  }
};

struct RadialEstimate {
  double log_normaliser = 0;
  double error = 0;  ///< The standard error of log_normaliser, with any mass left past the path.
  double effective_runs = 0;
  int runs = 0;  ///< Independent groups of chains, each of which estimates Z.
  RadialPath path;
  /// The probability of each of the equal intervals of the path, one for each step.
  std::vector<double> probabilities;
  /// The log of the mean of exp(−F) over the sphere in the middle of each interval.
  std::vector<double> log_means;
  Matrix energies;  ///< (intervals, chains): F.

  /// Interpolated, with a continuous slope.
  SphereMean sphere_mean(double radius) const;
  /// Whether the chains came near this value of F at about this radius.
  bool has_visited(double radius, float energy) const;
  /// The probability of a region, by the share of the chains whose radius and F lay in it.
  double share_of(const std::function<bool(float radius, float energy)>& contains) const;
};

double log_sphere_area(int dimension, double radius);

/// From the origin, where all directions are equally likely. Too short a run understates Z.
RadialEstimate anneal_outward(const RadialTarget& target, const Annealing& annealing,
                              const Progress& progress = {});

/// From the outermost sphere, starting in the directions of `patches`, (N, L), and of the first few
/// `mode_directions`, in which a narrow mode may lie far from the data. It finds modes that an
/// outward run misses, and too short a run overstates Z.
RadialEstimate anneal_inward(const RadialTarget& target, const Matrix& patches,
                             const Matrix& mode_directions, const Annealing& annealing,
                             const Progress& progress = {});

/// Draws from the distribution of radii that an outward run estimates.
std::vector<float> sample_radii(const RadialEstimate& outward, int count, std::uint64_t seed);

/// (radii, L). Each sample's own chain anneals out to its sphere.
Matrix sample_directions(const RadialTarget& target, std::span<const float> radii,
                         std::uint64_t seed, const Progress& progress = {});

}  // namespace patchscope
