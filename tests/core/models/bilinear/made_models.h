#pragma once

#include "core/models/bilinear/parameters.h"
#include "core/models/learner.h"
#include "core/sampling/energy.h"

namespace patchscope::test {

struct Sizes {
  int inputs, features, c_size, d_size;
};

/// A small model with no symmetry, a positive Ψ and σ = 0.3.
bilinear::Parameters made_parameters(Sizes sizes, const std::string& prior, float shape = 1);

/// log p(x) by quadrature over d, for K = 2, from x | d ~ N(0, AAᵀ + σ²I).
double exact_log_likelihood(const bilinear::Parameters& model, std::span<const float> x);

/// The same as a mean over the prior's own draws of d, which needs no formula for its density.
double sampled_log_likelihood(const bilinear::Parameters& model, std::span<const float> x);

/// log p(x) if Ψd were all ones.
double linear_gaussian_log_likelihood(bilinear::Parameters model, std::span<const float> x);

using Changes = std::vector<std::pair<std::string, Value>>;

/// A bilinear model's settings, with small batches and σ held at 0.3, and then these changes.
Settings settings_with(const Changes& changes);

/// Takes steps from iteration `first` on, and cools over their second half.
void train(Learner& learner, int steps, int first = 0);

/// The largest gap between the gradient and central differences, relative to 1 + |gradient|, in
/// the median lane. A few lanes straddle a kink.
double gradient_gap(Energy& energy, const Tile& position);

}  // namespace patchscope::test
