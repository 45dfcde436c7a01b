// Reconstructs a patch from an mcRBM's hidden units, as in the paper's Figures 1 and 6.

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

}  // namespace

Matrix McrbmModel::drive(const Matrix& codes) const {
  Matrix drive =
      product(codes.block(0, covariance_count(), codes.rows(), mean_count()), array(Mcrbm::kW));
  for (int n = 0; n < drive.rows(); ++n) add_scaled(drive.row(n), array(Mcrbm::kBv).values());
  return drive;
}

Matrix McrbmModel::covariance(std::span<const float> code, std::span<const float> patch) const {
  const Matrix units(1, covariance_count(), code.first(covariance_count()));
  Matrix gated = array(Mcrbm::kC);
  scale_rows(gated, product(units, array(Mcrbm::kP)).values());
  Matrix precision = Matrix::identity(dimension(), dimension());
  multiply(transpose(gated), array(Mcrbm::kC), precision,
           1 / (dot(patch, patch) / dimension() + 0.5), 1 / (sigma() * sigma()));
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
    scale(alone.values(), sigma() * sigma());
    pictures.push_back({"Mean units", std::move(alone)});
  }
  if (mean_count() > 0 && factor_count() > 0) {
    pictures.push_back({"With covariance", decode(code, patch)});
  }

  Random random(seed, "clamped units");
  for (float& unit : code.values()) unit = random.uniform() < unit ? 1 : 0;
  const std::optional<Matrix> root = cholesky(covariance(code.row(0), patch.row(0)));
  if (!root) refuse_covariance();
  const Matrix mean = decode(code, patch);
  Matrix draws = product(random.normal_matrix(kDraws, dimension()), transpose(*root));
  for (int n = 0; n < kDraws; ++n) add_scaled(draws.row(n), mean.row(0));
  pictures.push_back({"Samples with the hidden units clamped", std::move(draws)});
  return pictures;
}

}  // namespace patchscope
