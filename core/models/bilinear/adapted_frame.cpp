#include "core/models/bilinear/adapted_frame.h"

#include <cmath>
#include <numbers>

#include "core/base/error.h"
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
  BasisFrame frame{.phi = phi, .gram = product(transpose(phi), phi), .sigma = sigma};
  frame.power = dot(phi.values(), phi.values());
  frame.log_normaliser = phi.rows() * std::log(std::sqrt(2 * std::numbers::pi) * sigma);
  if (frame.missing() > 0) {
    const Matrix factor =
        required(inverse_cholesky(product(phi, transpose(phi))), kDependent).matrix;
    frame.row_space = product(factor, phi);
    frame.unmix = product(transpose(frame.row_space), factor);
    // The added rows are as long as Φ's own, which keeps the Gram matrix near I.
    const float length = frame.power / phi.rows();
    multiply(transpose(frame.row_space), frame.row_space, frame.gram, -length, 1);
    for (int m = 0; m < features; ++m) frame.gram(m, m) += length;
    frame.log_normaliser += frame.missing() * std::log(sigma / std::sqrt(length));
  } else {
    frame.unmix = product(required(invert_positive(frame.gram), kDependent).matrix, transpose(phi));
  }
  std::vector<float> shrink(features);
  for (int m = 0; m < features; ++m) {
    shrink[m] = 1 / std::sqrt(frame.gram(m, m));
    frame.noise.push_back(sigma * shrink[m]);
    frame.log_normaliser -= std::log(frame.noise.back());
  }
  scale_rows(frame.gram, shrink);
  scale_columns(frame.gram, shrink);
  return frame;
}

CouplingFrame coupling_frame(const Matrix& theta, const Matrix& psi) {
  CouplingFrame frame{.theta = theta, .psi = psi};
  std::vector<float> norms = row_norms(theta);
  scale_rows(frame.psi, norms);
  for (float& norm : norms) norm = 1 / norm;
  scale_rows(frame.theta, norms);
  Inverse precision = required(invert_positive(product(frame.theta, transpose(frame.theta))),
                               "ΘΘᵀ became singular.");
  frame.precision = std::move(precision.matrix);
  frame.log_normaliser = precision.log_determinant / 2;
  return frame;
}

}  // namespace

AdaptedFrame::AdaptedFrame(const Parameters& parameters) : prior(parameters.prior) {
  parallel_for(3, [&](int part, int /*worker*/) {
    // A patch adds a precision of about 1 to log d for each feature that d has to itself.
    if (part == 0) scales = ScaleCoordinates(prior, group_sizes(parameters.psi));
    if (part == 1) basis = basis_frame(parameters.phi, parameters.sigma);
    if (part == 2) coupling = coupling_frame(parameters.theta, parameters.psi);
  });
}

}  // namespace patchscope::bilinear
