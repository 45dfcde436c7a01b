#pragma once

#include <memory>

#include "core/models/undirected/radial_annealing.h"
#include "core/numeric/diagonal_mixture.h"

namespace patchscope {

/// Gives a patch's contrast and mean colour a density of their own, so that F need only fit its
/// pattern. With a the coordinates of x along the colour axes, u the rest of x, and r = ‖u‖,
///
///     p(x) = p(r, a) exp(−F(u)) / Z(r)
///
/// where Z(r) is the integral of exp(−F) over the sphere of that radius.
class LearnedContrast {
 public:
  /// `density` is that of (log r, a). `axes` is (k, L) and orthonormal, and k may be 0.
  LearnedContrast(DiagonalMixture density, Matrix axes)
      : density_(std::move(density)), axes_(std::move(axes)) {}
  /// The axes are those along which patches do not shrink with their contrast. In photographs,
  /// that is the mean colour.
  static LearnedContrast fit(const Matrix& data);

  const DiagonalMixture& density() const { return density_; }
  const Matrix& axes() const { return axes_; }
  /// Hardly any mass lies past it.
  float outer_radius() const;

  /// u for each row.
  Matrix patterns(Matrix data) const;
  /// r for each row, and a little above 0 for a flat one.
  std::vector<float> radii(const Matrix& data) const;

  /// log p(x) + F(u) for each row. `spheres` must cover their radii.
  std::vector<double> log_factors(const Matrix& data, const RadialEstimate& spheres) const;
  Matrix sample(const RadialTarget& target, int count, std::uint64_t seed,
                const Progress& progress) const;
  /// −log p(x), up to a constant. This object and `spheres` must outlive the result.
  std::unique_ptr<Energy> joint_energy(std::unique_ptr<Energy> free_energy,
                                       const RadialEstimate& spheres) const;

 private:
  DiagonalMixture density_;
  Matrix axes_;
};

}  // namespace patchscope
