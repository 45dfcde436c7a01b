#pragma once

#include <memory>

#include "core/models/bilinear/inference/posterior.h"
#include "core/models/estimate.h"
#include "core/models/model.h"

// What the directed models compute from the posterior. `data` is (N, L).

namespace patchscope::bilinear {

enum class Coordinates {
  best,    ///< Adapted where the model allows them.
  direct,  ///< The paper's.
};

/// Makes posteriors of one model, one for each thread. It must outlive them.
class PosteriorSource {
 public:
  explicit PosteriorSource(const Parameters& parameters,
                           Coordinates coordinates = Coordinates::best);
  ~PosteriorSource();

  std::unique_ptr<Posterior> make() const;
  /// Null in the direct coordinates.
  const struct AdaptedFrame* adapted() const { return adapted_.get(); }
  /// About how many leapfrog steps cross the posterior.
  int leapfrog_steps() const { return leapfrog_steps_; }

 private:
  std::unique_ptr<const struct AdaptedFrame> adapted_;
  std::unique_ptr<const struct DirectFrame> direct_;
  int leapfrog_steps_;
};

/// Annealed importance sampling, by the route that AnnealingPlan chooses.
Estimate annealed_likelihood(const Parameters& parameters, const Matrix& data,
                             const Annealing& annealing, const Progress& progress,
                             Coordinates coordinates = Coordinates::best);

/// Anneals both ways on `count` patches drawn from the model, rounded up to half a tile.
Bounds bidirectional_bounds(const Parameters& parameters, int count, const Annealing& annealing,
                            const Progress& progress);

/// (N, J + K): c and then d. The mode is that of the density of (c, d), or of (c, log d) for the
/// log-normal and gamma priors.
Matrix posterior_modes(const Parameters& parameters, const Matrix& data, const Progress& progress);
Matrix posterior_means(const Parameters& parameters, const Matrix& data, const Progress& progress);
/// (N, M): the posterior mean of a.
Matrix mean_coefficients(const Parameters& parameters, const Matrix& data,
                         const Progress& progress);
/// (N, 2M + K): max(a, 0), max(−a, 0) and d, where log d maximises a mean-field bound on its
/// posterior and a is the mean given that d. Throws InputError unless Φ and ΘΘᵀ have full rank.
Matrix mean_field_codes(const Parameters& parameters, const Matrix& data, const Progress& progress);

/// As Scorer::joint_energy().
std::unique_ptr<Energy> make_joint_energy(const Parameters& parameters);

}  // namespace patchscope::bilinear
