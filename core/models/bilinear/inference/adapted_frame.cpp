#include "core/models/bilinear/inference/adapted_frame.h"

#include <cmath>
#include <numbers>

#include "core/base/error.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/linalg.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

Inverse required(std::optional<Inverse> inverse, const char* otherwise) {
  if (!inverse) throw Diverged(otherwise);
  return std::move(*inverse);
}

BasisFrame basis_frame(const Matrix& phi, float sigma) {
  constexpr const char* kDependent = "The basis functions became linearly dependent.";
  const int features = phi.cols();
  BasisFrame frame{.phi = phi, .sigma = sigma};
  Matrix gram = product(transpose(phi), phi);
  frame.power = dot(phi.values(), phi.values());
  frame.log_normaliser = phi.rows() * std::log(std::sqrt(2 * std::numbers::pi) * sigma);
  if (frame.missing() > 0) {
    const Matrix factor =
        required(inverse_cholesky(product(phi, transpose(phi))), kDependent).matrix;
    Matrix row_space = product(factor, phi);
    frame.unmix = product(transpose(row_space), factor);
    // The added rows are as long as Φ's own, which keeps the Gram matrix near I.
    const float length = frame.power / phi.rows();
    multiply(transpose(row_space), row_space, gram, -length, 1);
    for (int m = 0; m < features; ++m) gram(m, m) += length;
    frame.log_normaliser += frame.missing() * std::log(sigma / std::sqrt(length));
    frame.row_space = TileWeights(row_space);
    scale(row_space.values(), -1);
    frame.from_rows = TileWeights(row_space.transposed());
  } else {
    frame.unmix = product(required(invert_positive(gram), kDependent).matrix, transpose(phi));
  }
  std::vector<float> shrink(features);
  for (int m = 0; m < features; ++m) {
    shrink[m] = 1 / std::sqrt(gram(m, m));
    frame.noise.push_back(sigma * shrink[m]);
    frame.log_normaliser -= std::log(frame.noise.back());
  }
  scale_rows(gram, shrink);
  scale_columns(gram, shrink);
  frame.gram = TileWeights(std::move(gram));
  return frame;
}

CouplingFrame coupling_frame(const Matrix& theta, Matrix psi) {
  CouplingFrame frame{.theta = theta};
  std::vector<float> factors = row_norms(theta);
  scale_rows(psi, factors);
  for (float& factor : factors) factor = 1 / factor;
  scale_rows(frame.theta, factors);
  frame.correlations = product(frame.theta, transpose(frame.theta));
  auto [precision, log_determinant] =
      required(invert_positive(frame.correlations), "ΘΘᵀ became singular.");
  frame.log_normaliser = log_determinant / 2;
  for (int m = 0; m < theta.rows(); ++m) {
    frame.spread.push_back(std::sqrt(precision(m, m)));
    frame.log_normaliser += std::log(frame.spread.back());
    factors[m] = 1 / frame.spread.back();
  }
  scale_rows(frame.theta, frame.spread);
  scale_rows(psi, factors);
  scale_rows(precision, factors);
  scale_columns(precision, factors);
  frame.psi_transposed = TileWeights(psi.transposed());
  frame.psi = TileWeights(std::move(psi));
  frame.precision = TileWeights(std::move(precision));
  return frame;
}

/// The geometric mean over a tile of coefficients from the prior.
float relative_null_variance(const BasisFrame& basis, const Tile& a) {
  const Tile in_rows = product(basis.row_space.values(), a);
  const Tile patches = product(basis.phi, a);
  Lanes nulls = lane_dots(a, a);
  add_scaled(nulls, lane_dots(in_rows, in_rows), -1);
  Lanes powers = lane_dots(patches, patches);
  log_magnitudes(nulls);
  log_magnitudes(powers);
  add_scaled(nulls, powers, -1);
  return std::exp(dot(nulls, Lanes(1.F / kLanes))) / basis.missing();
}

}  // namespace

AdaptedFrame::AdaptedFrame(const Parameters& parameters) : prior(parameters.prior) {
  const bool overcomplete = parameters.features() > parameters.inputs();
  Tile drawn;
  parallel_for(4, [&](int part, int /*worker*/) {
    if (part == 0) basis = basis_frame(parameters.phi, parameters.sigma);
    if (part == 1) coupling = coupling_frame(parameters.theta, parameters.psi);
    // A patch adds a precision of about 1 to log d for each feature that d has to itself.
    if (part == 2) scales = prior->coordinates(group_sizes(parameters.psi));
    if (part == 3 && overcomplete) {
      drawn = coefficients(parameters, draw_latents(parameters, kLanes, 0));
    }
  });
  if (overcomplete) null_variance = relative_null_variance(basis, drawn);
}

void AdaptedFrame::prepare_annealing() {
  // z has the first of these precisions where the signal is strong, and the second where it is
  // weak.
  Matrix precision = basis.gram.values();
  add_scaled(precision.values(), coupling.precision.values().values(), 0.5F, 0.5F);
  const Inverse factor = required(inverse_cholesky(precision), "ΘΘᵀ became singular.");
  coupling.log_normaliser += factor.log_determinant / 2;
  base = {TileWeights(std::move(precision)), factor.matrix.transposed()};
}

}  // namespace patchscope::bilinear
