#pragma once

#include "core/models/bilinear/learners/options.h"

namespace patchscope::bilinear {

/// The moments of the logarithm of the patches' norms, relative to their root mean square.
struct LogContrast {
  double mean = 0;
  double variance = 0;
};
LogContrast log_contrast(const Matrix& patches);

/// A random Φ that spans the data, Θ = Ψ = I, and no prior yet. Throws InputError if the data have
/// no variance.
Parameters initial_parameters(const Options& options, const Matrix& data,
                              const LogContrast& contrast, std::uint64_t seed);

/// Independent d can follow a patch's contrast only through groups that hold many features, and
/// learning is slow to find those. Under such a prior, this adds a few to Ψ.
void add_contrast_groups(Parameters& model, std::uint64_t seed);

/// For M ≤ L and an uncoupled Θ: replaces Φ by the nearest orthonormal basis of its span, and
/// couples Θ so that it carries the data's covariance. The broad components of unwhitened data
/// otherwise spread every feature over the patch, and learning takes very long to undo that.
void move_covariance_to_theta(Parameters& model);

}  // namespace patchscope::bilinear
