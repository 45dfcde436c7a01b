// Reconstructs a patch from an mcRBM's hidden units, as in the paper's Figures 1 and 6.

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/models/mcrbm/mcrbm_model.h"
#include "core/numeric/linalg.h"
#include "core/numeric/parallel.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

[[noreturn]] void refuse_covariance() {
  throw InputError("The filters are too large for the covariance of a patch to be computed.");
}

/// Σ = (A + λI)⁻¹, with the λ at which N(Σ · drive, Σ) has the mean squared norm `square`.
Matrix covariance_with_norm(const Matrix& a, const Matrix& drive, double square) {
  constexpr int kBisections = 50;
  if (!all_finite(a.values())) refuse_covariance();
  const Eigensystem system = symmetric_eigensystem(a);
  const Matrix pushes = product(drive, transpose(system.vectors));
  std::vector<float> variances(a.rows());
  // The search is over the log of the least eigenvalue of A + λI.
  double low = -30;
  double high = 30;
  for (int round = 0; round < kBisections; ++round) {
    const double middle = (low + high) / 2;
    double total = 0;
    for (int i = 0; i < a.rows(); ++i) {
      variances[i] = 1 / (system.values[i] - system.values.back() + std::exp(middle));
      total += variances[i] + std::pow(variances[i] * pushes(0, i), 2);
    }
    (total > square ? low : high) = middle;
  }
  Matrix scaled = system.vectors;
  scale_rows(scaled, variances);
  return product(transpose(scaled), system.vectors);
}

}  // namespace

Matrix McrbmModel::drive(const Matrix& codes) const {
  Matrix drive =
      product(codes.block(0, covariance_count(), codes.rows(), mean_count()), array(Mcrbm::kW));
  for (int n = 0; n < drive.rows(); ++n) add_scaled(drive.row(n), array(Mcrbm::kBv).values());
  return contrast() ? contrast()->patterns(std::move(drive)) : drive;
}

Matrix McrbmModel::colours(const Matrix& codes, const Matrix& data) const {
  if (!contrast() || contrast()->axes().empty()) return {data.rows(), data.cols()};
  constexpr float kSaturated = 1e-6F;
  const Matrix& axes = contrast()->axes();
  Matrix along = product(data, transpose(axes));
  for (int n = 0; n < codes.rows(); ++n) {
    for (int i = 0; i < colour_count(); ++i) {
      const float unit = std::clamp(codes(n, covariance_count() + i), kSaturated, 1 - kSaturated);
      along(n, i) = std::log(unit / (1 - unit));
    }
  }
  return product(along, axes);
}

Matrix McrbmModel::covariance(std::span<const float> code, std::span<const float> patch) const {
  const Matrix units(1, covariance_count(), code.first(covariance_count()));
  Matrix gated = array(Mcrbm::kC);
  scale_rows(gated, product(units, array(Mcrbm::kP)).values());
  Matrix precision = Matrix::identity(dimension(), dimension());
  const double radius =
      contrast() ? contrast()->radii(Matrix(1, dimension(), patch)).front() : norm(patch);
  multiply(transpose(gated), array(Mcrbm::kC), precision,
           1 / (radius * radius / dimension() + epsilon_),
           contrast() ? 0 : 1 / (sigma() * sigma()));
  if (contrast()) {
    // A high precision along the colour axes keeps the pattern out of them.
    const Matrix& axes = contrast()->axes();
    const float held = 1e3 * norm(precision.values()) + 1;
    if (!axes.empty()) multiply(transpose(axes), axes, precision, held, 1);
    return covariance_with_norm(precision, drive(Matrix(1, code.size(), code)), radius * radius);
  }
  std::optional<Inverse> inverse = invert_positive(precision);
  if (!inverse) refuse_covariance();
  return std::move(inverse->matrix);
}

Matrix McrbmModel::decode(const Matrix& codes, const Matrix& data) const {
  Matrix patches = drive(codes);
  if (factor_count() == 0) {
    scale(patches.values(), sigma() * sigma());
    return patches;
  }
  parallel_for(codes.rows(), [&](int n, int /*worker*/) {
    const Matrix mean = product(patches.row_range(n, 1), covariance(codes.row(n), data.row(n)));
    patches.set_block(n, 0, mean);
  });
  add_scaled(patches.values(), colours(codes, data).values());
  return patches;
}

std::optional<Matrix> McrbmModel::inferred_covariance(const Matrix& patch) const {
  if (factor_count() == 0) return std::nullopt;
  return covariance(encode(patch, Encoding::mean, {}).row(0), patch.row(0));
}

std::vector<Reconstruction> McrbmModel::reconstructions(const Matrix& patch,
                                                        std::uint64_t seed) const {
  constexpr int kDraws = 8;
  Matrix code = encode(patch, Encoding::mean, {});
  std::vector<Reconstruction> pictures;
  if (mean_count() > 0) {
    Matrix alone = drive(code);
    add_scaled(alone.values(), colours(code, patch).values(), 1, sigma() * sigma());
    pictures.push_back({"Mean units", std::move(alone)});
  }
  if (mean_count() > 0 && factor_count() > 0) {
    pictures.push_back({"With covariance", decode(code, patch)});
  }

  Random random(seed, "clamped units");
  for (int i = 0; i < code.cols(); ++i) {
    if (i >= covariance_count() && i < covariance_count() + colour_count()) continue;
    code(0, i) = random.uniform() < code(0, i) ? 1 : 0;
  }
  const Eigensystem system = symmetric_eigensystem(covariance(code.row(0), patch.row(0)));
  std::vector<float> deviations;
  for (const double value : system.values) deviations.push_back(std::sqrt(std::max(value, 0.0)));
  Matrix noise = random.normal_matrix(kDraws, dimension());
  scale_columns(noise, deviations);
  const Matrix mean = decode(code, patch);
  Matrix draws = product(noise, system.vectors);
  for (int n = 0; n < kDraws; ++n) add_scaled(draws.row(n), mean.row(0));
  pictures.push_back({"Samples with the hidden units clamped", std::move(draws)});
  return pictures;
}

}  // namespace patchscope
