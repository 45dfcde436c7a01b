#include "core/models/bilinear/inference/sparse_coding.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/base/error.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/linalg.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "core/sampling/descent.h"

namespace patchscope::bilinear {
namespace {

class SparseCodingEnergy final : public Energy {
 public:
  SparseCodingEnergy(const Matrix& phi, float sigma, const Tile& patches)
      : phi_(phi), weight_(1 / (sigma * sigma)), patches_(patches), misfit_(patches) {}

  int dimension() const override { return phi_.cols(); }

  void evaluate(const Tile& a, Tile& gradient, Lanes* energy) override {
    multiply_tile(phi_, a.data(), misfit_.data());
    add_scaled(misfit_.values(), patches_.values(), -1);
    std::ranges::transform(a.values(), gradient.data(),
                           [](float value) { return (value > 0) - (value < 0); });
    if (energy) {
      energy->fill(0);
      add_lane_dots(misfit_.data(), misfit_.data(), misfit_.rows(), weight_ / 2, *energy);
      add_lane_dots(a.data(), gradient.data(), a.rows(), 1, *energy);
    }
    scale(misfit_.values(), weight_);
    multiply_add_tile(transpose(phi_), misfit_.data(), gradient.data());
  }

 private:
  const Matrix& phi_;
  float weight_;
  const Tile& patches_;
  Tile misfit_;
};

Inverse of_full_rank(std::optional<Inverse> inverse) {
  if (!inverse) throw Diverged("The basis functions became linearly dependent.");
  return std::move(*inverse);
}

/// The nearest matrix with orthonormal rows. Each round takes a singular value s to 2s / (1 + s²),
/// which is at most 1, and only doubles a small one.
Matrix tight_frame(Matrix basis) {
  constexpr int kMostRounds = 40;
  for (int round = 0; round < kMostRounds; ++round) {
    Matrix mean = Matrix::identity(basis.rows(), basis.rows());
    multiply(basis, transpose(basis), mean, 0.5F, 0.5F);
    const Inverse inverse = of_full_rank(invert_positive(mean));
    basis = product(inverse.matrix, basis);
    if (round > 0 && inverse.log_determinant > -0.01) break;
  }
  return basis;
}

/// To coordinates of Φ's span in which ΦΦᵀ is I, and back.
std::pair<Matrix, Matrix> whitening_of(const Matrix& phi) {
  if (phi.cols() < phi.rows()) {
    const Inverse gram = of_full_rank(invert_positive(product(transpose(phi), phi)));
    return {product(gram.matrix, transpose(phi)), phi};
  }
  const Matrix covariance = product(phi, transpose(phi));
  const Matrix whiten = of_full_rank(inverse_cholesky(covariance)).matrix;
  return {whiten, product(covariance, transpose(whiten))};
}

/// Components of about unit variance, so that one threshold suits every patch.
Tile at_unit_contrast(Tile patches) {
  const double floor = 0.01 * dot(patches.values(), patches.values()) / patches.size();
  Lanes factors(floor + 1e-20);
  add_lane_dots(patches.data(), patches.data(), patches.rows(), 1.F / patches.rows(), factors);
  for (float& factor : factors) factor = 1 / std::sqrt(factor);
  scale_lanes(patches.data(), patches.rows(), factors);
  return patches;
}

}  // namespace

void find_sparse_codes(const Matrix& phi, float sigma, const Tile& patches, int evaluations,
                       Tile& codes) {
  SparseCodingEnergy energy(phi, sigma, patches);
  Chains search(energy.dimension());
  search.position = codes;
  search.refresh(energy);
  descend(energy, search, evaluations, 0.02F, {.count = energy.dimension()});
  codes = search.position;
}

Matrix sparser_basis(const Matrix& phi, std::span<const Tile> batch, float rate,
                     const std::stop_token& stop) {
  constexpr int kEvaluations = 10;
  const int features = phi.cols();
  // Unless they are whitened, all the columns crowd toward the leading components.
  Matrix whiten;
  Matrix dewhiten;
  std::tie(whiten, dewhiten) = whitening_of(phi);
  Matrix basis = product(whiten, phi);
  const std::vector<float> lengths = column_norms(basis);
  std::vector<float> shrink = lengths;
  for (float& value : shrink) value = 1 / value;
  scale_columns(basis, shrink);

  std::vector<Tile> codes(batch.size(), make_tile(features));
  std::vector<Tile> residuals(batch.size());
  parallel_for(static_cast<int>(batch.size()), [&](int i, int /*worker*/) {
    if (stop.stop_requested()) throw Cancelled();
    residuals[i] = at_unit_contrast(product(whiten, batch[i]));
    find_sparse_codes(basis, 1, residuals[i], kEvaluations, codes[i]);
    multiply(basis, codes[i], residuals[i], -1, 1);
  });

  Matrix change(basis.rows(), features);
  // The 1 keeps a column that was barely used from leaping.
  std::vector<float> use(features, 1);
  for (std::size_t i = 0; i < batch.size(); ++i) {
    multiply(residuals[i], transpose(codes[i]), change, 1, 1);
    for (int m = 0; m < features; ++m) use[m] += dot(codes[i].row(m), codes[i].row(m));
  }
  for (float& value : use) value = rate / value;
  scale_columns(change, use);
  add_scaled(basis.values(), change.values());
  scale_columns(basis, lengths);
  return product(dewhiten, tight_frame(std::move(basis)));
}

}  // namespace patchscope::bilinear
