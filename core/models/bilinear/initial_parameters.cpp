#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/models/bilinear/learners.h"
#include "core/numeric/linalg.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

/// (rows, cols) with orthonormal rows, for rows ≤ cols.
Matrix random_frame(int rows, int cols, Random& random) {
  const Matrix draws = random.normal_matrix(cols, cols);
  return symmetric_eigensystem(product(draws, transpose(draws))).vectors.row_range(0, rows);
}

/// Φ such that Φa, for white a, has the covariance of the data's leading components.
Matrix spanning_basis(const Matrix& patches, int features, float sigma, Random& random) {
  const int rank = std::min(patches.cols(), features);
  const Eigensystem components = symmetric_eigensystem(product(transpose(patches), patches));
  if (!(components.values.front() > 0)) throw InputError("The patches have no variance to model.");
  Matrix axes = components.vectors.row_range(0, rank);
  for (int i = 0; i < rank; ++i) {
    const double variance = std::max(components.values[i], 1e-3 * components.values[0]);
    scale(axes.row(i), std::sqrt(std::max(variance / patches.rows(), 0.01 * sigma * sigma)));
  }
  return product(transpose(axes), random_frame(rank, features, random));
}

/// Each feature in one group, or each group on one feature.
Matrix diagonal_band(int rows, int cols) {
  Matrix band(rows, cols);
  const int longer = std::max(rows, cols);
  for (int i = 0; i < longer; ++i) band(i * rows / longer, i * cols / longer) = 1;
  return band;
}

/// Independent d can follow a patch's contrast only through groups that hold every feature, and
/// learning is slow to find those.
void add_broad_groups(Parameters& model, Random& random) {
  for (int m = 0; m < model.features(); ++m) {
    for (int k = 0; k < std::min(2, model.d_size()); ++k)
      model.psi(m, k) += 0.5F + random.uniform();
  }
}

/// The same for signed d, which cancel where groups overlap. So a few share the features out.
void add_disjoint_groups(Parameters& model) {
  constexpr float kWeight = 64;
  const int count = std::clamp(model.features() / 25, 1, std::min(4, model.d_size()));
  for (int m = 0; m < model.features(); ++m) model.psi(m, m * count / model.features()) += kWeight;
  scale(model.phi.values(), 1 / kWeight);
}

struct Moments {
  double mean = 0;
  double variance = 0;
};

/// Of the logarithm of the patches' norms, relative to their root mean square.
Moments log_contrast(const Matrix& patches) {
  const double typical = norm(patches.values()) / std::sqrt(patches.rows());
  Moments moments;
  for (const float length : row_norms(patches)) {
    const double value = std::log(std::max(length / typical, 0.03));
    moments.mean += value / patches.rows();
    moments.variance += value * value / patches.rows();
  }
  moments.variance = std::max(0.0, moments.variance - moments.mean * moments.mean);
  return moments;
}

/// A factor of common · 11ᵀ + own · I.
Matrix shared_contrast(int size, double common, double own) {
  const double off = (std::sqrt(own + size * common) - std::sqrt(own)) / size;
  Matrix omega(size, size, static_cast<float>(off));
  for (int k = 0; k < size; ++k) omega(k, k) += std::sqrt(own);
  return omega;
}

}  // namespace

Parameters initial_parameters(const Options& options, const Matrix& data, std::uint64_t seed) {
  constexpr int kEnoughPatches = 20000;
  const int features = options.size > 0 ? options.size : data.cols();
  if (features > kLargestSize) {
    throw InputError(fmt::format("The data have {} components. Set model.size to {} or less.",
                                 features, kLargestSize));
  }
  const int c_size = options.c_size > 0 ? options.c_size : features;
  const int d_size = options.d_size > 0 ? options.d_size : features;
  Random random(seed, "bilinear start");
  std::vector<int> chosen = random.permutation(data.rows());
  chosen.resize(std::min(data.rows(), kEnoughPatches));
  const Matrix patches = data.select_rows(chosen);
  const Moments contrast = log_contrast(patches);

  Parameters parameters{
      .phi = spanning_basis(patches, features, options.sigma, random),
      .theta = c_size < features ? random.normal_matrix(features, c_size, 1 / std::sqrt(c_size))
                                 : Matrix::identity(features, c_size),
      .psi = diagonal_band(features, d_size),
      .sigma = options.sigma,
      .prior = {options.family, options.shape, shared_contrast(d_size, contrast.variance, 0.2)}};
  scale(parameters.phi.values(), 0.8 * std::exp(contrast.mean));
  if (!parameters.prior.correlated() && !options.equal_groups && !options.frozen.psi &&
      !options.paper) {
    if (parameters.prior.is_signed()) {
      add_disjoint_groups(parameters);
    } else {
      add_broad_groups(parameters, random);
    }
  }
  hold_spread(options, parameters.prior);
  if (!options.frozen.theta) renormalise(parameters, true, true);
  return parameters;
}

}  // namespace patchscope::bilinear
