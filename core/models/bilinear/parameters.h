#pragma once

#include <cstdint>

#include "core/models/bilinear/priors/prior.h"
#include "core/models/record.h"

namespace patchscope::bilinear {

/// The largest M, J or K.
inline constexpr int kLargestSize = 2048;

/// x = Φ a + σ n, with a = Θc ⊙ Ψd, c and n standard normal, and d from the prior.
struct Parameters {
  Matrix phi;    ///< (L, M)
  Matrix theta;  ///< (M, J)
  Matrix psi;    ///< (M, K)
  float sigma = 0.1F;
  PriorPtr prior;

  int inputs() const { return phi.rows(); }
  int features() const { return phi.cols(); }
  int c_size() const { return theta.cols(); }
  int d_size() const { return psi.cols(); }
};

/// The run file's /model group.
Record to_record(const Parameters& parameters);
/// Throws InputError.
Parameters from_record(const Record& record);
/// The attribute `sigma`. Throws InputError unless it is a usable noise level.
float read_sigma(const Record& record);

/// Gives Φ unit columns and Ψ unit rows, where asked. Θ's rows take up the norms, so that the
/// density stays as it was.
void renormalise(Parameters& parameters, bool phi, bool psi);

/// Gives all of Ψ's columns the geometric mean of their norms. This does change the density.
void equalise_groups(Matrix& psi);

/// Raises the amplitude of each feature to a fixed fraction of the mean, for Φ with unit columns,
/// and keeps their geometric mean. An overcomplete model would otherwise let some fade into noise.
void raise_weak_features(Parameters& parameters);

/// |Ψ| with rows that sum to 1: the fraction of each feature's amplitude that each group controls.
Matrix group_fractions(Matrix psi);
/// For each group, the sum of its fractions of the features.
std::vector<float> group_sizes(const Matrix& psi);

/// The correlations of the covariance factor · factorᵀ.
Matrix correlations(Matrix factor);
/// (M, M): the correlations of the features' log amplitudes, to first order, less the contrast that
/// all of them share.
Matrix amplitude_correlations(const Matrix& psi, const Prior& prior);

/// Latents with one patch a column.
struct Latents {
  Matrix c;  ///< (J, count)
  Matrix d;  ///< (K, count)
};
Latents draw_latents(const Parameters& parameters, int count, std::uint64_t seed,
                     std::int64_t item = 0);
/// c above d.
Matrix stacked(const Latents& latents);
/// Θc ⊙ Ψd, as (M, count).
Matrix coefficients(const Parameters& parameters, const Latents& latents);
/// Φa + σn, as (L, count).
Matrix draw_patches(const Parameters& parameters, const Latents& latents, std::uint64_t seed,
                    std::int64_t item = 0);

}  // namespace patchscope::bilinear
