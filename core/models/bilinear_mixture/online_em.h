#pragma once

#include "core/models/bilinear_mixture/component.h"
#include "core/numeric/random.h"

namespace patchscope::bilinear_mixture {

/// Sums over the patches of a batch, each weighted by its posterior p(k, j | u).
struct SufficientStatistics {
  /// `members` are the rows of `batch` that the component may have made, and `memberships` are
  /// their p(k | u).
  SufficientStatistics(const Density& density, const Matrix& batch, std::span<const int> members,
                       std::span<const float> memberships);

  std::vector<float> patches;  ///< (J): of 1.
  std::vector<float> tails;    ///< (J): of log E[1/τ] − E[1/τ].
  Matrix squares;              ///< (J, L + 1): of ν E[1/τ] times the squared coefficients, and 1.
  Matrix rotation;             ///< (L, L): of the energy's slope in a coefficient, times another.
};

struct EmRates {
  float forgetting = 0;      ///< The weight of a batch in the running means.
  float rotation = 0;        ///< The fraction of a Newton step that Φ takes.
  float added_variance = 0;  ///< As for Density.
  float caution = 0;  ///< Rises from 0 to 1, and shortens the steps of rare components and groups.
  float least_variance = 0;
};

/// One step of online EM for Ψ and ν, and of Newton's method for Φ. The component's weights become
/// running means of each group's patches in a batch of `batch_size`, over that size.
/// Throws Diverged.
Component maximise(const Component& old, const SufficientStatistics& statistics, int batch_size,
                   const EmRates& rates);

/// EM never revives a component or a group that has lost its patches. This gives the place of the
/// rarest of each to one half of the commonest, if they differ enough.
void split_commonest(std::vector<Component>& components, Random& random);

}  // namespace patchscope::bilinear_mixture
