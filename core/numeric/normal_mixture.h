#pragma once

#include "core/numeric/random.h"
#include "core/numeric/tile.h"

namespace patchscope {

/// A mixture of normal densities on the line.
class NormalMixture {
 public:
  /// `components` has one a row: its weight, mean and standard deviation.
  explicit NormalMixture(Matrix components) : components_(std::move(components)) {}
  static bool is_valid(const Matrix& components);
  /// Overlapping components that sum to nearly N(0, deviation²), as a start for EM.
  static NormalMixture near_normal(int count, float deviation);

  const Matrix& components() const { return components_; }
  double density(double x) const;
  float root_mean_square() const;
  float draw(Random& random) const;

  /// −log density, up to a constant, and its slope.
  std::pair<Lanes, Lanes> energy(const Lanes& x) const;

  /// A step of online EM, in which the samples replace a fraction of the sufficient statistics.
  NormalMixture updated(std::span<const float> samples, float fraction,
                        float least_deviation) const;

 private:
  /// (components, samples): the posterior probabilities. Writes each sample's energy.
  Matrix responsibilities(std::span<const float> x, std::span<float> energies) const;

  Matrix components_;
};

}  // namespace patchscope
