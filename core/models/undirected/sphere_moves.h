#pragma once

#include "core/base/progress.h"
#include "core/models/undirected/batch_tile.h"
#include "core/models/undirected/learning_options.h"

// How a learner moves `tile.chains`, which are held on the spheres of `tile.sphere`. The chains
// must be fresh, and are left so.

namespace patchscope {

inline constexpr float kInitialSphereStep = 0.3F;

/// Makes the HMC transitions of one update, and fills `tile.samples` and `tile.acceptance`.
void sample_spheres(BatchTile& tile, const Lanes& steps, const LearningOptions& options,
                    Random& random, const Progress& progress);

/// Moves each chain's step size toward the target rate of rejection.
void adapt_sphere_steps(std::span<float> steps, const BatchTile& tile,
                        const LearningOptions& options);

}  // namespace patchscope
