#pragma once

#include "core/models/bilinear/options.h"
#include "core/models/family.h"

namespace patchscope::bilinear {

Family bilinear_family();
Family linear_family();

/// What tells the linear model's learner from the bilinear one's.
struct Variant {
  Options (*read)(const Settings& settings);
  ModelPtr (*make_model)(Parameters parameters);
};

/// A random Φ that spans the data, Θ = Ψ = I, and an Ω that has the data's range of contrast.
/// Throws InputError if the data have no variance.
Parameters initial_parameters(const Options& options, const Matrix& data, std::uint64_t seed);

/// Stochastic EM on mini-batches, with persistent particles in the adapted coordinates.
std::unique_ptr<Learner> make_fast_learner(const LearnerStart& start, Variant variant,
                                           Parameters parameters);

/// The paper's EM: Langevin steps on every particle, then L-BFGS.
std::unique_ptr<Learner> make_paper_learner(const LearnerStart& start, Parameters parameters);

}  // namespace patchscope::bilinear
