#pragma once

#include "core/numeric/random.h"

namespace patchscope {

/// A mixture of Gaussians with diagonal covariances, for a few dimensions.
class DiagonalMixture {
 public:
  /// A row for each component: its weight, its D means, and its D standard deviations.
  explicit DiagonalMixture(Matrix components) : components_(std::move(components)) {}
  static bool is_valid(const Matrix& components);
  /// By EM on `points`, (N, D). No deviation is below a fraction `sharpness` of the points' own.
  /// One more component is broad and light, so that a point outside their range is unlikely but not
  /// impossible.
  static DiagonalMixture fit(const Matrix& points, int count, float sharpness);

  const Matrix& components() const { return components_; }
  int dimension() const { return components_.cols() / 2; }

  /// Writes the gradient too, if there is room for it.
  double log_density(std::span<const float> point, std::span<float> gradient = {}) const;
  void draw(Random& random, std::span<float> point) const;
  /// The interval of one coordinate that holds all but a negligible part of the mass.
  std::pair<float, float> range(int coordinate) const;

 private:
  float mean(int component, int i) const { return components_(component, 1 + i); }
  float deviation(int component, int i) const {
    return components_(component, 1 + dimension() + i);
  }
  /// Writes each component's probability given the point, and returns the log density.
  double infer(std::span<const float> point, std::vector<double>& probabilities) const;
  DiagonalMixture improved(const Matrix& points, std::span<const float> least_deviations) const;

  Matrix components_;
};

}  // namespace patchscope
