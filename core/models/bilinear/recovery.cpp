#include "core/models/bilinear/recovery.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/models/bilinear/directed_model.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

using bilinear::Parameters;

Matrix unit_columns(Matrix m) {
  std::vector<float> factors = column_norms(m);
  for (float& factor : factors) factor = 1 / std::max(factor, 1e-20F);
  scale_columns(m, factors);
  return m;
}

/// For each column of `truth`, the column of `estimate` that it is paired with, closest pairs
/// first.
std::vector<int> pair_columns(const Matrix& truth, const Matrix& estimate) {
  const Matrix cosines = product(transpose(unit_columns(truth)), unit_columns(estimate));
  const int size = cosines.rows();
  std::vector<int> pairs(cosines.size());
  std::iota(pairs.begin(), pairs.end(), 0);
  std::ranges::stable_sort(pairs, std::greater{},
                           [&](int i) { return std::abs(cosines.values()[i]); });
  std::vector<int> partner(size, -1);
  std::vector<bool> taken(size);
  for (const int pair : pairs) {
    if (partner[pair / size] >= 0 || taken[pair % size]) continue;
    partner[pair / size] = pair % size;
    taken[pair % size] = true;
  }
  return partner;
}

Matrix select_columns(const Matrix& m, std::span<const int> columns) {
  return m.transposed().select_rows(columns).transposed();
}

float sign_of(double value) { return value < 0 ? -1.F : 1.F; }

/// Reorders the features and the groups, and flips signs that do not alter the density.
Parameters aligned(const Parameters& truth, Parameters estimate) {
  const std::vector<int> features = pair_columns(truth.phi, estimate.phi);
  estimate.phi = select_columns(estimate.phi, features);
  estimate.theta = estimate.theta.select_rows(features);
  estimate.psi = estimate.psi.select_rows(features);
  const Matrix overlaps = product(transpose(truth.phi), estimate.phi);
  std::vector<float> phi_signs(features.size());
  for (int m = 0; m < truth.features(); ++m) {
    const std::span<float> row = estimate.psi.row(m);
    const float psi_sign = sign_of(std::accumulate(row.begin(), row.end(), 0.0));
    phi_signs[m] = sign_of(overlaps(m, m));
    scale(row, psi_sign);
    scale(estimate.theta.row(m), psi_sign * phi_signs[m]);
  }
  scale_columns(estimate.phi, phi_signs);
  estimate.psi = select_columns(estimate.psi, pair_columns(truth.psi, estimate.psi));
  return estimate;
}

RecoveredMatrix compared(std::string symbol, const Matrix& truth, const Matrix& estimate) {
  Matrix difference = estimate;
  add_scaled(difference.values(), truth.values(), -1);
  return {std::move(symbol), truth, estimate, norm(difference.values()) / norm(truth.values())};
}

}  // namespace

ModelPtr recovery_model(std::uint64_t seed) {
  constexpr int kSize = 16;
  Random random(seed, "recovery model");
  const auto papers_prior = [](const char* name) { return bilinear::prior_type(name).load({}, 0); };
  Parameters model{.phi = Matrix::identity(kSize, kSize),
                   .theta = papers_prior("laplace")->draw(kSize, kSize, random),
                   .psi = Matrix(kSize, kSize / 2),
                   .prior = papers_prior("exponential")};
  for (int k = 0; k < model.d_size(); ++k) {
    // Even features belong to two groups.
    model.psi(2 * k, k) = model.psi((2 * k + 2) % kSize, k) = std::sqrt(0.5F);
    model.psi(2 * k + 1, k) = 1;
  }
  return make_bilinear_model(std::move(model));
}

std::vector<RecoveredMatrix> match_recovery(const Model& truth, const Model& estimate) {
  if (truth.kind() != "bilinear" || estimate.kind() != "bilinear") return {};
  Parameters target = dynamic_cast<const bilinear::DirectedModel&>(truth).parameters();
  Parameters found = dynamic_cast<const bilinear::DirectedModel&>(estimate).parameters();
  if (target.inputs() != found.inputs() || target.features() != found.features() ||
      target.d_size() != found.d_size()) {
    return {};
  }
  renormalise(target, true, true);
  renormalise(found, true, true);
  found = aligned(target, std::move(found));
  return {compared("Φ", target.phi, found.phi), compared("Ψ", target.psi, found.psi),
          compared("ΘΘᵀ", product(target.theta, transpose(target.theta)),
                   product(found.theta, transpose(found.theta)))};
}

}  // namespace patchscope
