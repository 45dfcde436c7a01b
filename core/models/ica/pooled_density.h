#pragma once

#include <optional>

#include "core/base/progress.h"
#include "core/numeric/random.h"
#include "core/sampling/annealing.h"

namespace patchscope {

/// The density of L responses y that ICA and its extensions share:
///
///     p(y) ∝ exp(−α Σⱼ √(ε + Σᵢ Hⱼᵢ yᵢ²))
///
/// Responses are passed as (L, count) matrices.
struct PooledDensity {
  /// H for consecutive subspaces, of which the last may be smaller. A size of 1 gives I.
  static Matrix subspaces(int dimension, int size);
  /// H for square neighbourhoods on a torus with this many columns.
  static Matrix neighbourhoods(int dimension, int columns, int radius);

  /// (groups, count): √(ε + H y²)
  Matrix amplitudes(Matrix y) const;
  /// The gradient in y of the sum of these amplitudes.
  Matrix slopes(const Matrix& y, Matrix amplitudes) const;
  /// The α at which no common factor on y would raise the likelihood of these responses.
  float fitted_alpha(const Matrix& y) const;

  /// By quadrature, if no two groups overlap.
  std::optional<double> exact_log_normaliser() const;
  /// (L, kLanes), by Gibbs sampling.
  Tile draw(Random& random) const;

  Matrix pooling;  ///< H, (groups, L), of zeros and ones.
  float alpha = 1;
  float epsilon = 0.1F;
};

/// One estimate of log Z for each of kLanes chains, by annealing from a Gaussian or, in reverse,
/// from draws of the density to that Gaussian.
LogWeights annealed_log_normalisers(const PooledDensity& density, int temperatures,
                                    Direction direction, Random& random, const Progress& progress);

}  // namespace patchscope
