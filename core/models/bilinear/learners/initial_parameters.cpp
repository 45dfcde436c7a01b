#include "core/models/bilinear/learners/initial_parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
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

void add_broad_groups(Parameters& model, Random& random) {
  for (int m = 0; m < model.features(); ++m) {
    for (int k = 0; k < std::min(2, model.d_size()); ++k)
      model.psi(m, k) += 0.5F + random.uniform();
  }
}

/// Signed d cancel where groups overlap, so these groups divide the features among them.
void add_disjoint_groups(Parameters& model) {
  constexpr float kWeight = 64;
  const int count = std::clamp(model.features() / 25, 1, std::min(4, model.d_size()));
  for (int m = 0; m < model.features(); ++m) model.psi(m, m * count / model.features()) += kWeight;
  scale(model.phi.values(), 1 / kWeight);
}

}  // namespace

LogContrast log_contrast(const Matrix& patches) {
  const double typical = norm(patches.values()) / std::sqrt(patches.rows());
  constexpr double kFlattest = 0.03;
  LogContrast moments;
  for (const float length : row_norms(patches)) {
    const double value = std::log(std::max(kFlattest, length / typical));
    moments.mean += value / patches.rows();
    moments.variance += value * value / patches.rows();
  }
  moments.variance = std::max(0.0, moments.variance - moments.mean * moments.mean);
  return moments;
}

Parameters initial_parameters(const Options& options, const Matrix& data,
                              const LogContrast& contrast, std::uint64_t seed) {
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

  Parameters parameters{.phi = spanning_basis(patches, features, options.sigma, random),
                        .theta = c_size < features
                                     ? random.normal_matrix(features, c_size, 1 / std::sqrt(c_size))
                                     : Matrix::identity(features, c_size),
                        .psi = diagonal_band(features, d_size),
                        .sigma = options.sigma};
  // The d vary about 1, which adds power of its own.
  constexpr double kGain = 0.8;
  scale(parameters.phi.values(), kGain * std::exp(contrast.mean));
  return parameters;
}

void move_covariance_to_theta(Parameters& model) {
  // Added to each variance, as a fraction of their mean, to keep ΘΘᵀ well conditioned.
  constexpr double kShrinkage = 0.05;
  std::vector<float> amplitudes = row_norms(model.theta);
  scale_columns(model.phi, amplitudes);
  for (float& value : amplitudes) value = 1 / value;
  scale_rows(model.theta, amplitudes);

  const Eigensystem gram = symmetric_eigensystem(product(transpose(model.phi), model.phi));
  const double added = kShrinkage * dot(model.phi.values(), model.phi.values()) / model.features();
  Matrix shrunk = gram.vectors;
  Matrix stretched = gram.vectors;
  for (int m = 0; m < model.features(); ++m) {
    scale(shrunk.row(m), 1 / std::sqrt(std::max(gram.values[m], 1e-6 * added)));
    scale(stretched.row(m), std::sqrt(gram.values[m] + added));
  }
  model.phi = product(model.phi, product(transpose(gram.vectors), shrunk));
  model.theta = product(product(transpose(gram.vectors), stretched), model.theta);
}

void add_contrast_groups(Parameters& model, std::uint64_t seed) {
  const PriorTraits traits = model.prior->traits();
  if (traits.models_contrast) return;
  if (traits.is_signed) return add_disjoint_groups(model);
  Random random(seed, "bilinear broad groups");
  add_broad_groups(model, random);
}

}  // namespace patchscope::bilinear
